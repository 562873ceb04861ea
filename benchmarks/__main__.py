"""Runs every benchmark of the farm, and prints the tables of docs/performance.md."""

from benchmarks import many_machines, one_machine, reverifying

one_machine.main()
many_machines.main()
reverifying.main()
