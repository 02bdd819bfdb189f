part: Operators
stumbles: The second barrier, after a tile has been used. Tiles that hang over the matrix's edge.
on_a_cpu: Local-memory tiles can be slower than none, and NumPy's BLAS is hard to beat. Register blocking
  is what pays.
