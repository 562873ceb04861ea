"""Verifies steps, as JSON, from the rules alone. `known` maps each span to its fewest and most bridges."""


def start_of(board):
    return {span: (0, min(2, *map(board.numbers.get, span))) for span in board.spans}


def after(known, step):
    (move,) = step["moves"]
    span, count = (tuple(move["cell"]), tuple(move["to"])), move["value"]
    low, high = known[span]
    return known | {span: (max(low, count), high) if move["kind"] == "link" else (low, min(high, count))}


def all_follow(board, known, steps):
    for step in steps:
        if not follows(board, known, step):
            return False
        known = after(known, step) if step["moves"] else known
    return True


def follows(board, known, step):
    """A move follows if its opposite breaks the step's rule on the step's cells."""
    cells = [tuple(cell) for cell in step["cells"]]
    if not step["moves"]:
        return _BROKEN[step["rule"]](board, known, cells)
    (move,) = step["moves"]
    kind, more = ("limit", -1) if move["kind"] == "link" else ("link", 1)
    opposite = move | {"kind": kind, "value": move["value"] + more}
    denied = after(known, {"moves": [opposite]})
    if step["rule"] == "what-if":
        first, *links = step["chain"]
        return first["moves"] == [opposite] and not links[-1]["moves"] and all_follow(board, denied, links)
    ends = [tuple(move["cell"]), tuple(move["to"])]
    broken = {
        "counting": _too_few if move["kind"] == "link" else _too_many,
        "crossing": _crossed,
        "isolated-pair": _closed,
        "closed-group": _closed,
        "only-link": _cut_off,
    }
    return broken[step["rule"]](
        board, denied, cells + ends if step["rule"] in ("counting", "crossing") else cells
    )


def _too_many(board, known, cells):
    return sum(known[s][0] for s in board.at[cells[0]] if set(s) <= set(cells)) > board.numbers[cells[0]]


def _too_few(board, known, cells):
    return (
        sum(known[s][1] if set(s) <= set(cells) else 2 for s in board.at[cells[0]]) < board.numbers[cells[0]]
    )


def _crossed(board, known, cells):
    one, other = tuple(cells[:2]), tuple(cells[2:])
    return other in board.crossed[one] and known[one][0] and known[other][0]


def _closed(board, known, cells):
    inside = sum(low for span, (low, _) in known.items() if set(span) <= set(cells))
    return 2 * inside >= sum(map(board.numbers.get, cells)) and len(cells) < len(board.numbers)


def _cut_off(board, known, cells):
    leaving = [high for (a, b), (_, high) in known.items() if (a in cells) != (b in cells)]
    return not any(leaving) and 0 < len(cells) < len(board.numbers)


_BROKEN = {
    "too-many-bridges": _too_many,
    "too-few-bridges": _too_few,
    "no-crossing": _crossed,
    "one-group": lambda *given: _closed(*given) or _cut_off(*given),
}
