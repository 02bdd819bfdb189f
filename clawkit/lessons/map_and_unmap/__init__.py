"""Lesson 05: Map and unmap."""
