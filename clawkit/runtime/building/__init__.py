"""From OpenCL C to kernels: sources, builds, logs and signatures."""
