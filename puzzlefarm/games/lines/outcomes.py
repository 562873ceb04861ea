"""How a try can end. Kernels give the number, and reports the name."""

NAMES = ("made", "too-sparse", "too-shallow", "too-many-free", "too-straight", "one-sided")
MADE, TOO_SPARSE, TOO_SHALLOW, TOO_MANY_FREE, TOO_STRAIGHT, ONE_SIDED = range(len(NAMES))
