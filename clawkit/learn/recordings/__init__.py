"""What the lessons measure, and how it is recorded on the comparison GPU."""
