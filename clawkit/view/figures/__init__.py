"""Figures of measurements, and the strokes of diagrams."""
