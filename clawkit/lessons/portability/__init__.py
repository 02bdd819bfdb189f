"""Lesson 16: Portability."""
