"""The portability gate: `gate` runs it, and the other modules analyse LLVM IR for it."""
