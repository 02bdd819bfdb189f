"""Lesson 10: Micro-benchmarks."""
