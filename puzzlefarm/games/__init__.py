"""The built-in games, one folder each, found through the `puzzlefarm.games` entry point."""
