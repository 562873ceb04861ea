"""Cuts jobs into ranges, sends them to workers and takes back the lost ones."""
