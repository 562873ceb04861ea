"""Sound files of every form, and random damage to them."""

import json

from tests.puzzlefarm.reading.samples import BRIDGES, NINE, SIX, SIX_SOLVED, rows, sudoku

_RECORD = sudoku(SIX)
FILES = [
    f"{NINE}\n{SIX} {SIX_SOLVED} # easy\n",
    "Puzzle 1\n" + "\n".join(rows(SIX)) + "\n\nNo. 2\n" + "\n".join(BRIDGES) + "\n",
    "9 x 9\n" + "\n---+---+---\n".join(" ".join(row) for row in rows(NINE)) + "\n",
    "\n".join(",," + ",".join(row).replace(".", "") + "," for row in rows(SIX)),
    "\n".join(",".join(row).replace(".", "") for row in [*rows(SIX), "." * 6, *rows(SIX)]),
    "\n".join("\t".join(row).replace(".", "") for row in BRIDGES * 2),
    "AABB\nACCB\nACDD\nCCDD\n",
    f'id,puzzle,solution\n1,{SIX},{SIX_SOLVED}\n2,"' + "\n".join(rows(SIX)) + '",\n',
    "7x5m2:2b3b1g3b6a2h1b4b2\n2x3:1b4a6a5b2c1b4_5b2c1b4a6a5b2\n",
    "https://puzz.link/p?hashi/7/5/2h3h1m3h6g2n1h4h2\nhttps://puzz.link/p?starbattle/4/4/1/asgce0\n",
    f'<?xml version="1.0"?>\n<opensudoku>\n<game data="{NINE}"/>\n</opensudoku>\n',
    "[Puzzle]\n" + "\n".join(rows(NINE)).replace(".", "-") + "\n[State]\n" + "\n".join(rows(NINE)),
    f"{json.dumps(_RECORD)}\n{json.dumps(_RECORD, indent=1)}\n",
    json.dumps([_RECORD, _RECORD], indent=1),
    json.dumps({"schema": "puzzlefarm-pack/1", "puzzles": [_RECORD, _RECORD]}),
]
_PIECES = [*" \t\n,;|\"'#/-+=.01aAx:_[]{}\\\0é…\ufeff", "\u0301\u0316", "1 ", ",,,\n", "\n\n", '{"a":', "1e+"]


def damaged(random, longest_run):
    """A file with a few pieces cut out, put in or repeated, each up to `longest_run` characters long."""
    text = random.choice(FILES)
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(text) + 1)
        end = start + random.choice([0, 1, 2, 5, 20, 80])
        piece = random.choice([text[start:end], random.choice(_PIECES), random.choice(_PIECES)])
        times = random.choice([0, 1, 2, longest_run // max(len(piece), 1)])
        text = text[:start] + piece * times + text[end:]
    return text
