"""The techniques and the broken rules as probes, each of which explains one deduction in plain Python.

They prove just what the kernels in `techniques` do, which are too fast to keep their reasons.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from puzzlefarm.games.bridges.spans import Known, Layout, Span, span_of
from puzzlefarm.kit.cells import Cell
from puzzlefarm.kit.connectivity import pieces
from puzzlefarm.kit.proofs import Probe
from puzzlefarm.steps import Move, Phrase, Step, cell_phrase, phrase

Probes = list[Probe[Known]]


def tiers_of(layout: Layout) -> list[tuple[bool, Probes]]:
    """Return each technique's probes, simplest first, with whether they build bridges."""
    ends = [(island, other) for island in layout.numbers for other in layout.neighbours[island]]
    crossings = [*layout.crossings, *(pair[::-1] for pair in layout.crossings)]
    return [
        (True, [partial(_takes_the_rest, *pair) for pair in ends]),
        (False, [partial(_has_no_more, *pair) for pair in ends]),
        (False, [partial(_crossing, *pair) for pair in crossings]),
        (False, [partial(_isolated_pair, span) for span in layout.spans]),
        (False, [partial(_closed_group, span) for span in layout.spans]),
        (True, [partial(_only_link, span) for span in layout.spans]),
    ]


def faults_of(layout: Layout) -> Probes:
    return [
        *(partial(_miscounted, island) for island in layout.numbers),
        *(partial(_crossed, *pair) for pair in layout.crossings),
        _closed_off,
        _cut_off,
    ]


def link(span: Span, count: int) -> Move:
    return Move("link", span[0], count, span[1])


def limit(span: Span, count: int) -> Move:
    return Move("limit", span[0], count, span[1])


def between(layout: Layout, span: Span) -> Phrase:
    return phrase("between", a=_island(layout, span[0]), b=_island(layout, span[1]))


def bridges_after(known: Known, move: Move) -> Phrase:
    """Word how many bridges a span has after `move`."""
    span = span_of(move)
    if move.value != 1:
        return phrase("two-bridges" if move.value else "no-bridge")
    if move.kind == "link":
        return phrase("one-bridge" if known.high[span] == 1 else "at-least-one")
    return phrase("one-bridge" if known.low[span] == 1 else "at-most-one")


def _takes_the_rest(island: Cell, other: Cell, known: Known) -> Step | None:
    layout = known.layout
    span = layout.neighbours[island][other]
    if known.low[span] == known.high[span]:
        return None
    room = known.total(known.high, island) - known.high[span]
    if not known.low[span] < layout.numbers[island] - room <= known.high[span]:
        return None
    move = link(span, layout.numbers[island] - room)
    names = {
        "island": _island(layout, island),
        "bridges": bridges_after(known, move),
        "other": _island(layout, other),
    }
    if room > 1:
        reason = phrase("room-for-some", room=room, **names)
    else:
        reason = phrase("room-for-one" if room else "no-room-elsewhere", **names)
    return Step("counting", reason, [island, *layout.neighbours[island]], [move])


def _has_no_more(island: Cell, other: Cell, known: Known) -> Step | None:
    layout = known.layout
    span = layout.neighbours[island][other]
    if not 0 <= (lacking := known.lacking(island)) < known.high[span] - known.low[span]:
        return None
    most = known.low[span] + lacking
    message = "one-to-spare" if most else "island-full"
    reason = phrase(message, island=_island(layout, island), other=_island(layout, other))
    joined = [end for end, one in layout.neighbours[island].items() if known.low[one] and one != span]
    return Step("counting", reason, [island, *joined], [limit(span, most)])


def _crossing(built: Span, span: Span, known: Known) -> Step | None:
    if not known.low[built] or known.low[span] or not known.high[span]:
        return None
    reason = phrase("crossing", between=between(known.layout, span), crossed=between(known.layout, built))
    return Step("crossing", reason, built, [limit(span, 0)])


def _isolated_pair(span: Span, known: Known) -> Step | None:
    numbers, most = known.layout.numbers, known.high[span]
    if len(numbers) == 2 or not known.low[span] < most == numbers[span[0]] == numbers[span[1]]:
        return None
    reason = phrase("isolated-ones" if most == 1 else "isolated-twos", between=between(known.layout, span))
    return Step("isolated-pair", reason, span, [limit(span, most - 1)])


def _closed_group(span: Span, known: Known) -> Step | None:
    more = known.lacking(span[0])
    most = known.low[span] + more
    if not known.low[span] < most <= known.high[span] or known.lacking(span[1]) != more:
        return None
    group = []
    for island in _reached(known.layout, known.low, span, span):
        if island not in span and known.lacking(island):
            return None
        group.append(island)
    # A group of two is an isolated pair.
    if not 2 < len(group) < len(known.layout.numbers):
        return None
    message = "closed-by-one" if most == 1 else "closed-by-two"
    reason = phrase(message, between=between(known.layout, span), size=len(group))
    return Step("closed-group", reason, sorted(group), [limit(span, most - 1)])


def _only_link(span: Span, known: Known) -> Step | None:
    layout = known.layout
    if known.low[span] or not known.high[span] or span[1] in _reached(layout, known.high, span[:1], span):
        return None
    side = min((sorted(_reached(layout, known.high, [end], span)) for end in span), key=len)
    reason = phrase("only-link", group=_group(layout, side), between=between(layout, span))
    return Step("only-link", reason, side, [link(span, 1)])


def _miscounted(island: Cell, known: Known) -> Step | None:
    layout = known.layout
    if known.lacking(island) < 0:
        joined = [end for end, span in layout.neighbours[island].items() if known.low[span]]
        return _fault(
            "too-many-bridges", phrase("too-many", island=_island(layout, island)), [island, *joined]
        )
    if known.total(known.high, island) < layout.numbers[island]:
        cells = [island, *layout.neighbours[island]]
        return _fault("too-few-bridges", phrase("too-few", island=_island(layout, island)), cells)
    return None


def _crossed(one: Span, other: Span, known: Known) -> Step | None:
    if not (known.low[one] and known.low[other]):
        return None
    fault = phrase("crossed", between=between(known.layout, one), crossed=between(known.layout, other))
    return _fault("no-crossing", fault, [*one, *other])


def _closed_off(known: Known) -> Step | None:
    for group in _groups(known.layout, known.low):
        if len(group) < len(known.layout.numbers) and not any(map(known.lacking, group)):
            return _fault("one-group", phrase("closed", size=len(group)), sorted(group))
    return None


def _cut_off(known: Known) -> Step | None:
    smallest, *others = _groups(known.layout, known.high)
    if not others:
        return None
    return _fault("one-group", phrase("cut-off", group=_group(known.layout, smallest)), sorted(smallest))


def _fault(rule: str, fault: Phrase, cells: Sequence[Cell]) -> Step:
    return Step(rule, phrase("contradiction", fault=fault), cells)


def _groups(layout: Layout, counts: Mapping[Span, int]) -> list[list[Cell]]:
    """Return the groups that the spans with a nonzero count join, smallest first."""

    def joined(island: Cell) -> list[Cell]:
        return [end for end, span in layout.neighbours[island].items() if counts[span]]

    return sorted(pieces(layout.numbers, joined), key=len)


def _reached(
    layout: Layout, counts: Mapping[Span, int], starts: Sequence[Cell], without: Span
) -> Iterator[Cell]:
    """Search breadth first along the spans with a nonzero count. It is lazy, as most searches end early."""
    queue, seen = list(starts), set(starts)
    for island in queue:
        yield island
        for end, span in layout.neighbours[island].items():
            if counts[span] and end not in seen and span != without:
                seen.add(end)
                queue.append(end)


def _island(layout: Layout, cell: Cell) -> Phrase:
    return phrase("island", number=layout.numbers[cell], cell=cell_phrase(cell))


def _group(layout: Layout, cells: Sequence[Cell]) -> Phrase:
    return _island(layout, cells[0]) if len(cells) == 1 else phrase("group", size=len(cells))
