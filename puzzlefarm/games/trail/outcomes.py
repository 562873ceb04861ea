"""How a try can end. Kernels give the number, and reports the name."""

NAMES = ("made", "too-many-numbers", "bunched")
MADE, TOO_MANY_NUMBERS, BUNCHED = range(len(NAMES))
