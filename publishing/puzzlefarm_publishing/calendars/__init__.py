"""Calendars: puzzles for each date."""
