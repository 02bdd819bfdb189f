"""Finding and measuring the fastest variant."""
