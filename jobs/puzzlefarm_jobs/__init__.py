"""The farm's policy: the transactions that start, schedule, admit and end work."""
