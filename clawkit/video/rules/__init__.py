"""The rules that keep the frame pipeline running, one to a module."""
