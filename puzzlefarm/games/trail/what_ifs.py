"""Finds the what-if with the shortest chain, by a breadth-first search from all suppositions at once.

In each round, every supposition makes the deductions that its last round made possible. A chain holds only
the deductions that its contradiction rests on.
"""

from collections.abc import Iterable, Iterator

from puzzlefarm.games.trail.areas import Areas
from puzzlefarm.games.trail.board import members
from puzzlefarm.games.trail.constants import LONGEST_CHAIN
from puzzlefarm.games.trail.progress import Deduction, Progress, needed_for
from puzzlefarm.games.trail.techniques import apply, forced_links, illegal_link
from puzzlefarm.steps import SUPPOSE

Chain = tuple[Deduction, ...]


class WhatIfs:
    """Searches for what-ifs until it has spent `rounds`, counted for each supposition."""

    def __init__(self, solution: int, rounds: int) -> None:
        self._solution, self._rounds = solution, rounds

    def shortest(self, progress: Progress, links: Iterable[int]) -> Deduction | None:
        """Return the shortest what-if on one of `links`. Of equals, it is the one that looks at least."""
        # What is true leads to no contradiction, so the solution saves half of the search.
        suppositions = [_supposition(progress, link, not self._solution >> link & 1) for link in links]
        searches = [_follow(progress, one) for one in suppositions]
        chains: list[Chain] = []
        for length in range(2, LONGEST_CHAIN + 1):
            if self._rounds <= 0 or any(len(chain) < length for chain in chains):
                break
            self._rounds -= len(searches)
            results = [(search, next(search, None)) for search in searches]
            searches = [search for search, chain in results if chain == ()]
            chains += [chain for _, chain in results if chain]
        if not chains:
            return None
        chain = _trimmed(progress, min(chains, key=_effort))
        return _conclusion(progress, chain) if len(chain) <= LONGEST_CHAIN else None


def _effort(chain: Chain) -> tuple[int, int]:
    return len(chain), sum(map(Deduction.size, chain))


def _supposition(progress: Progress, link: int, is_laid: bool) -> Deduction:
    one, other = progress.board.sides[link]
    return Deduction(SUPPOSE, one, 1 << one | 1 << other, 0, is_laid << link, (not is_laid) << link)


def _follow(before: Progress, supposition: Deduction) -> Iterator[Chain]:
    """Yield an empty chain for each round, until one ends in a contradiction or nothing more follows."""
    progress, made = before.supposed(), [supposition]
    affected, broken = apply(progress, supposition)
    while not broken:
        areas = Areas(progress)
        if broken := _dead_end(progress, affected) or areas.contradiction():
            break
        yield ()
        waiting, affected = affected, 0
        for deduction in _deductions(progress, waiting, areas):
            made.append(deduction)
            squares, broken = apply(progress, deduction)
            affected |= squares
            if broken:
                break
        if not affected and not broken:
            return
    yield (*needed_for(broken.premises, made), broken)


def _deductions(progress: Progress, squares: int, areas: Areas) -> Iterator[Deduction]:
    """Yield what follows at `squares`, or else a pocket. The caller applies each before it takes the next."""
    before = progress.open
    for place in members(squares):
        while progress.lacking >> place & 1:
            found = forced_links(progress, place) or illegal_link(progress, place)
            if not found or not found.decides:
                break
            yield found
    if progress.open == before and (found := areas.pocket()):
        yield found


def _dead_end(progress: Progress, squares: int) -> Deduction | None:
    for place in members(squares & progress.lacking):
        if (progress.board.around[place] & progress.open).bit_count() <= progress.lacking_two >> place & 1:
            return forced_links(progress, place)
    return None


def _trimmed(before: Progress, chain: Chain) -> Chain:
    """Drop each deduction without which the others still lead to some contradiction."""
    for dropped in reversed(chain[1:-1]):
        progress, made, missing, broken = before.supposed(), [], dropped.decides, None
        for deduction in chain[:-1]:
            if deduction is dropped or deduction.premises & missing:
                missing |= deduction.decides
            elif not broken:
                made.append(deduction)
                _, broken = apply(progress, deduction)
        if broken := broken or _dead_end(progress, progress.lacking) or Areas(progress).contradiction():
            return _trimmed(before, (*needed_for(broken.premises, made), broken))
    return chain


def _conclusion(progress: Progress, chain: Chain) -> Deduction:
    supposition, squares, premises = chain[0], 0, 0
    for deduction in chain:
        squares |= deduction.squares
        premises |= deduction.premises & ~progress.open
    return Deduction(
        "what-if", supposition.place, squares, premises, supposition.cuts, supposition.lays, (), chain
    )
