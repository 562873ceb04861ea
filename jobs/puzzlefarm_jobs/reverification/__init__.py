"""Checking banked puzzles again after a game or its rule settings have changed."""
