"""One flow on many devices."""
