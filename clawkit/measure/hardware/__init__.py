"""Micro-benchmarks of the device itself: its roofs, banks, vector width and launch cost."""
