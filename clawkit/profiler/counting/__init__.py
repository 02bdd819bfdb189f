"""What the running kernel asks of each part of a GPU."""
