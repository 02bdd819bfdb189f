"""Lesson 04: Memory and buffer flags."""
