"""Runs every benchmark of the farm, and prints the tables of docs/performance.md."""

from benchmarks import one_machine

one_machine.main()
