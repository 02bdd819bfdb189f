part: Lattice Boltzmann
stumbles: Halo indices that are off by one. Reading weak scaling as strong scaling.
on_a_cpu: The ranks share the same cores, so expect the same answer and no speed-up. A firewall may
  ask about MPI.
