"""Replaces levels and dates that are quarantined, vetoed or out of order."""
