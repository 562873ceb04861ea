"""Finds what is wrong with a farm, as a list of health findings."""
