"""Building blocks that the games share, and that plug-ins may use.

For plain Python there are boards (`cells`, `walls`, `rows`, `motions`, `connectivity`), the common parts of
checks and hints (`bounds`, `counts`, `faults`, `hints`, `levels`, `wording`, `drawing`), measures and short
proofs (`features`, `proofs`), and `modular`, which splits a game into modules.

For numba there are the decorators (`kernels`), working memory (`slots`), sets (`masks`, `bits`, `vectors`),
random numbers (`draws`) and counters (`budget`, `rejections`).

A change to any file here changes every game's source hash.
"""
