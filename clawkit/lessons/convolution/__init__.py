"""Lesson 14: Convolution."""
