"""Running and timing a kernel that nobody has vouched for."""
