part: The system
stumbles: Reading compute units as cores, and the OpenCL version as the OpenCL C version. Taking the
  largest allocation for the size of the memory.
on_a_cpu: Local memory is ordinary memory, and the work-group limit is far above a GPU's. Have learners
  paste each other's reports.
