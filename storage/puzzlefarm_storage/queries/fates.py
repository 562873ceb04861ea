"""What became of a seed, as one letter.

A range's fates are a string, so admission counts them with `str.count` and not with a loop over the seeds.
"""

NO_PUZZLE = "-"
CANDIDATE = "?"
"""It made a sound puzzle, which admission has yet to judge."""
SCREENED = "x"
"""Its puzzle cannot be banked. Admission has yet to say whether it is a duplicate or only a lookalike."""
BANKED = "b"
LOOKALIKE = "l"
DUPLICATE = "d"
REPLAY = "r"
"""A duplicate of the puzzle that the same seed banked before."""
FOUND_BY_SEARCH = "s"
"""The same, in a plain job whose puzzle a search had banked. The seeds around it are new to the bank."""
