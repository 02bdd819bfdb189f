"""Reading a kernel without running it: Clang, SPIR-V and the portability lint."""
