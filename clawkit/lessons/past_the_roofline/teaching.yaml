part: Lattice Boltzmann
stumbles: Taking FP16 storage for FP16 arithmetic. Forgetting that several steps in a pass need a halo.
on_a_cpu: Converting FP16 takes arithmetic that a CPU may not have to spare, so expect less than the
  recorded gain.
