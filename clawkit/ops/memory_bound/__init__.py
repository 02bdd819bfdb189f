"""Sums, row operators and the transpose."""
