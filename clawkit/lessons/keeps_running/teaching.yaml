part: The system
stumbles: Expecting a deadline to cancel a kernel. Believing that waiting on an event frees it.
on_a_cpu: A pool gains little on small buffers, and can gain much on the largest, whose pages the
  system has to hand out anew. The injected hang is a kernel that really never ends.
