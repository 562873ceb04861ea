"""Runs the benchmarks of the farm and of each game, and prints the tables that the docs hold."""

import subprocess
import sys

from benchmarks import one_machine

one_machine.main(one_machine.baseline_from_options())
# Each in a process of its own, as some install the tests' game and some measure in their own process.
NAMES = ("levels", "every_game", "reverifying", "slidesmith", "many_machines", "searching", "seiche_yields")
AT_SCALE = ("admission", "many_processes", "thousand_cores")
for name in (*NAMES, "symmetry", "serving", *AT_SCALE):
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
