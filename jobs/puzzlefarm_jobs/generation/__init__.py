"""Jobs that make puzzles: their life, their stop rules and the admission of their results."""
