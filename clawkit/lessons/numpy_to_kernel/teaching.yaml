part: Lattice Boltzmann
stumbles: Confusing lattice units with physical ones. Streaming in the wrong direction. Raising the
  Reynolds number until the run goes to NaN, which is worth letting happen.
on_a_cpu: The live flow runs on a small grid, and slows down if many learners share the machine.
