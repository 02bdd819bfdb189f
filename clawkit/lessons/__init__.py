"""The course's content: one folder for each lesson, named as its notebook is."""
