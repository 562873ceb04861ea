"""Tools for people who write games and recipes."""
