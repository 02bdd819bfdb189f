"""Lesson 17: From NumPy to a kernel."""
