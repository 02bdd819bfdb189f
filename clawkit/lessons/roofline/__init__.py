"""Lesson 11: The roofline."""
