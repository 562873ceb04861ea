"""The tasks that a worker's child processes run."""
