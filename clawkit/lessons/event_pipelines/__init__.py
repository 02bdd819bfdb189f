"""Lesson 07: Event pipelines."""
