"""What a GPU would do with a kernel, counted on a model of its warps. No device is needed."""
