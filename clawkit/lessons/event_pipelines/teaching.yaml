part: The system
stumbles: Leaving out the dependency that protects a buffer from being reused. Dropping the event
  of a non-blocking copy, which makes it block.
on_a_cpu: Copies and kernels compete for the same cores, so more queues gain little. The timeline
  still shows the dependencies.
