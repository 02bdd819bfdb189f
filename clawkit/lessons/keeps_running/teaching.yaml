part: The system
stumbles: Expecting a deadline to cancel a kernel. Believing that waiting on an event frees it.
on_a_cpu: Allocation is cheap, so a pool may gain little. The injected faults behave the same.
