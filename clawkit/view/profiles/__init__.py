"""The profiler on the screen."""
