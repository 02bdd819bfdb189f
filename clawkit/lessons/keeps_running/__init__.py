"""Lesson 09: From runs to keeps running."""
