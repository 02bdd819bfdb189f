"""Lesson 12: Reductions, softmax, LayerNorm."""
