"""Practice: kernels that are right, but slow."""
