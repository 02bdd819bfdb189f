"""Lesson 08: Debugging."""
