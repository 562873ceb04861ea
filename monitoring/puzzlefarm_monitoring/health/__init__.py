"""The one list of health findings."""
