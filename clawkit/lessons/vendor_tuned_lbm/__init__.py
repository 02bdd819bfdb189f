"""Lesson 18: Vendor-tuned LBM."""
