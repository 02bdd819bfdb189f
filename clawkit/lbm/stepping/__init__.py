"""The solver on one device."""
