"""The counter, solver and generator for any number of stars.

The kernels of the package above know only one star. They are faster, and the one-star recipes'
puzzles and grades depend on their order of work. These take over where a board has more stars, or needs more
than groups.
"""
