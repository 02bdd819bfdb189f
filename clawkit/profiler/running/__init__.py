"""Running a kernel in NumPy, with all its work-items in lockstep."""
