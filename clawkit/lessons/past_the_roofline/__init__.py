"""Lesson 19: Past the roofline."""
