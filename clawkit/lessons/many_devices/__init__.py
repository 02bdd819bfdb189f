"""Lesson 20: Many devices."""
