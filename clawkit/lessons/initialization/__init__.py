"""Lesson 02: Initialization."""
