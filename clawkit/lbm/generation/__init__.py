"""From a problem and a variant to OpenCL C."""
