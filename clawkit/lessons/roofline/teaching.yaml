part: Operators
stumbles: Counting the bytes that the source mentions instead of those that must move. Comparing intensity
  with peak FLOP/s instead of with the ridge.
on_a_cpu: Small arrays fit in the cache and land above the memory roof. On a shared machine, take
  turns to measure the roofs.
