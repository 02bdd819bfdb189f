"""Lesson 15: Precision and testing."""
