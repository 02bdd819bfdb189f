stumbles: Choosing too large a kernel. Writing the reference after the kernel, with the same mistake
  in it.
on_a_cpu: The share of the roof is still meaningful, but the best configuration will not carry over
  to a GPU.
