"""Re-verification: checks banked puzzles again after a game or its rule settings have changed.

`request` queues and starts one. Workers then check ranges of puzzle numbers, and store a `Recheck` for each
puzzle that differs from its row. Last, one worker runs `collections`, `seed_drift` and `finalize`, which uses
`dedupe` and `apply`. `report` presents the result.
"""
