"""Runs the benchmarks of the farm and of each game, and prints the tables that the docs hold."""

from benchmarks import levels, many_machines, one_machine, reverifying, seiche_yields, slidesmith

for benchmark in (one_machine, many_machines, reverifying, seiche_yields, slidesmith, levels):
    benchmark.main()
