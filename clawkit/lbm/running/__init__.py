"""Whole runs: stopping rules, checkpoints, outputs and validation."""
