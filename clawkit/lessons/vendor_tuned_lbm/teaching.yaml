part: Lattice Boltzmann
stumbles: Comparing MLUPS across devices instead of the share of each one's roof. Timing a variant
  before verifying it.
on_a_cpu: Lanes decide the result, and bank-aware tiles do nothing. A remembered tuning returns at
  once, which can look like a fault.
