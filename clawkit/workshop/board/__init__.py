"""The regression board: the workloads timed run after run, and what became slower."""
