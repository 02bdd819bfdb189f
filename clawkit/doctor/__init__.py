"""Whether this machine is ready for the course, and what would make it so."""
