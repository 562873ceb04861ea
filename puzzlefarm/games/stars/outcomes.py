"""How a try can end. Kernels give the number, and reports the name."""

NAMES = ("made", "cramped", "oversized", "stuck", "too-easy", "step-limit")
MADE, CRAMPED, OVERSIZED, STUCK, TOO_EASY, STEP_LIMIT = range(len(NAMES))
