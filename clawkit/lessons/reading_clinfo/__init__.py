"""Lesson 01: Reading clinfo."""
