"""How a try can end. Kernels give the number, and reports the name."""

NAMES = ("made", "too-easy", "too-hard", "too-many-clues", "too-few-clues", "step-limit")
MADE, TOO_EASY, TOO_HARD, TOO_MANY_CLUES, TOO_FEW_CLUES, STEP_LIMIT = range(len(NAMES))
