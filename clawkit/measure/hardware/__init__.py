"""Micro-benchmarks of the device itself: its roofs, banks and vector width."""
