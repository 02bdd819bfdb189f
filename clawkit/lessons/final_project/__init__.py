"""The final project."""
