"""Read-only views of jobs, workers and the whole farm."""
