"""Finds who holds a database lock, and ends a holder that has stalled."""
