"""How a try can end. Kernels give the number, and reports the name."""

NAMES = ("made", "no-room", "unfair", "too-many-rings", "step-limit", "too-easy", "too-hard", "no-lesson")
MADE, NO_ROOM, UNFAIR, TOO_MANY_RINGS, STEP_LIMIT, TOO_EASY, TOO_HARD, NO_LESSON = range(len(NAMES))
