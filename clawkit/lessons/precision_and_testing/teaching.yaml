part: Operators
stumbles: One tolerance for every type and length. Comparing floats for equality after the order of
  a sum has changed.
on_a_cpu: FP64 costs about twice FP32, and FP16 storage may be no faster. The errors are much the
  same as on a GPU.
