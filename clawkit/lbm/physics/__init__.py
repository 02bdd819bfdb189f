"""What is simulated: lattices, problems, units and the NumPy reference."""
