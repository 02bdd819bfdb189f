"""Things to turn, each with a still picture."""
