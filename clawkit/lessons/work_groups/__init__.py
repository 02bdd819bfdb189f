"""Lesson 03: Work-groups."""
