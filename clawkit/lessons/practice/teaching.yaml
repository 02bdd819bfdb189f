stumbles: Changing the kernel before reading its profile. Mending the speed and losing a barrier, which
  the checker then reports as a race.
on_a_cpu: Nothing differs. Speed is judged on the profiler's counts, so everybody gets the same verdict.
