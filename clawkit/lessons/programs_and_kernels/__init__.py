"""Lesson 06: Programs and kernels."""
