"""Figures rounded for reading. None that is above zero comes out as 0."""

from __future__ import annotations


def format_number(value: float) -> str:
    """Three digits or more: "0.00412", "26.4", "2,181"."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"


def format_share(share: float) -> str:
    """A percentage with two digits or more: "0.31%", "97%"."""
    return f"{share:.0%}" if abs(share) >= 0.1 else f"{100 * share:.2g}%"
