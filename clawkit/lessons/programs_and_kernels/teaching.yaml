part: The system
stumbles: Reading the build log from the bottom. Assuming that the driver checks a buffer's length
  or element type.
on_a_cpu: PoCL compiles part of a kernel at its first launch and caches it on disk, so a second run
  of the notebook is quicker.
