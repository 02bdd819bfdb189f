"""From OpenCL C to kernels: sources, builds, logs, signatures and cached binaries."""
