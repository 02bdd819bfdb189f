"""Reading the LLVM IR that Clang makes of a kernel, for the portability gate and the profiler."""
