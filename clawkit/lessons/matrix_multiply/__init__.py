"""Lesson 13: Matrix multiply."""
