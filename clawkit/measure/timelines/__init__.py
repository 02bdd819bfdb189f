"""What ran when: events collected into timelines."""
