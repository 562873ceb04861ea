"""Makes, checks and compares the puzzles of any game, with no database and no queue."""
