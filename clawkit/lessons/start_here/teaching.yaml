part: The system
stumbles: Looking for the loop in the kernel, or trying to return a value. Passing a Python number
  where np.int32 is needed. Giving a buffer's size in elements instead of bytes.
on_a_cpu: NumPy may win the first contest, since the plain kernel is not vectorised. Say so beforehand,
  and point at the recorded GPU.
