"""Runs the benchmarks of the farm and of each game, and prints the tables that the docs hold."""

from benchmarks import every_game, levels, many_machines, one_machine, reverifying, seiche_yields, slidesmith

one_machine.main(one_machine.baseline_from_options())
for benchmark in (levels, every_game, reverifying, slidesmith, many_machines, seiche_yields):
    benchmark.main()
