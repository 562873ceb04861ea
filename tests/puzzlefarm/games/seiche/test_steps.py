from collections import Counter
from functools import cache
from string import Formatter

import pytest

from puzzlefarm.errors import AnswerIsNo
from puzzlefarm.games.seiche import game
from puzzlefarm.games.seiche.model import Position
from puzzlefarm.games.seiche.sentences import MESSAGES
from puzzlefarm.steps import COMMON_MESSAGES, Phrase
from tests.puzzlefarm.games.seiche import plain
from tests.puzzlefarm.games.seiche.puzzles import LOOSE, made, pond


@cache
def walks():
    """Ponds of every kind, each with a first position and its steps. A third start part of the way."""
    ponds = [
        *(one for name in ("one", "two", "three", "four", "five") for one in made(f"{name}-fish", 40)),
        *(one for name in ("six-fish", "six-fish-pools", "seven-fish") for one in made(name, 60)),
        *made("teach-1", 3),
        *made("teach-counting", 3),
        *made(seeds=3, rules=LOOSE, width=11, height=11, fish=12),
    ]
    found = []
    for number, one in enumerate(ponds):
        misses = sorted(plain.water(one.puzzle.to_dict()) - set(one.solution.fish))
        start = Position() if number % 3 else Position(fish=one.solution.fish[2:3], empty=tuple(misses[::5]))
        found.append((one, start, list(game.steps(one.puzzle, start))))
    return found


def replay():
    for one, position, steps in walks():
        for step in steps:
            yield one.puzzle.to_dict(), set(position.fish), set(position.empty), step
            position = game.play(one.puzzle, position, step.moves)


def moved(step, kind):
    return {move.cell for move in step.moves if move.kind == kind}


def follows(shown, fish, empty, step):
    """Whether a step or a link follows from the marks alone, by its rule and the ripples it names."""
    all_rings = plain.rings(shown)
    empty = empty | {(row, column) for row, column, _ in shown["ripples"]}
    named = [
        (r, ring) for r, ring in zip(shown["ripples"], all_rings, strict=True) if tuple(r[:2]) in step.cells
    ]
    waiting = [ring for ring in all_rings if not ring & fish]
    named_waiting = [ring for _, ring in named if not ring & fish]
    unmarked, left = plain.on_rings(shown) - fish - empty, shown["fish"] - len(fish)
    placed, ruled_out = moved(step, "place"), moved(step, "rule-out")
    if not placed | ruled_out <= unmarked:
        return False
    match step.rule:
        case "empty-inside":
            [(ripple, _)] = named
            return not placed and all(plain.distance(tile, ripple) < ripple[2] for tile in ruled_out)
        case "ring-has-fish":
            full = [ring for _, ring in named if ring & fish & set(step.cells)]
            return not placed and len(full) == len(named) and ruled_out <= set().union(*full)
        case "one-tile-left":
            return not ruled_out and len(placed) == 1 and placed in [ring - empty for _, ring in named]
        case "counting":
            return not ruled_out and placed == unmarked and len(placed) == left
        case "last-fish":
            return (
                not ruled_out and left == len(placed) == 1 and placed == unmarked.intersection(*named_waiting)
            )
        case "empty-ring":
            return any(ring <= empty for _, ring in named)
        case "crowded-ring":
            return len(unmarked) == left and any(len(ring & unmarked) > 1 for _, ring in named)
        case "too-few-rings":
            return len(waiting) < left
        case "too-few-tiles":
            return len(unmarked) < left
        case "too-few-fish":
            return left == 1 and bool(named_waiting) and not unmarked.intersection(*named_waiting)
        case "what-if":
            first, *links = step.chain
            supposed = first.rule == "suppose" and moved(first, "place") == ruled_out and len(ruled_out) == 1
            return (
                supposed
                and not placed
                and not links[-1].moves
                and all_follow(shown, fish | ruled_out, empty, links)
            )
    raise AssertionError(step.rule)


def all_follow(shown, fish, empty, steps):
    for step in steps:
        if not follows(shown, fish, empty, step):
            return False
        fish, empty = fish | moved(step, "place"), empty | moved(step, "rule-out")
    return True


@pytest.mark.slow
def test_steps_agree_with_the_one_layout_and_end_with_it():
    for one, position, steps in walks():
        [layout] = plain.layouts(one.puzzle.to_dict(), 2)
        end = game.play(one.puzzle, position, [move for step in steps for move in step.moves])
        assert set(end.fish) == layout
        assert not layout & set(end.empty)


@pytest.mark.slow
def test_each_step_and_each_link_follows_from_the_position_before_it():
    rules = Counter()
    for shown, fish, empty, step in replay():
        assert follows(shown, fish, empty, step), step
        rules.update(one.rule for one in (step, *step.chain))
    assert len(rules) == 12


def test_no_link_of_a_chain_can_be_left_out():
    for shown, fish, empty, step in replay():
        for index in range(1, len(step.chain) - 1):
            links = [*step.chain[1:index], *step.chain[index + 1 :]]
            assert not all_follow(shown, fish | moved(step, "rule-out"), empty, links), step


@pytest.mark.slow
def test_no_what_if_can_be_left_out():
    for one, start, steps in walks():
        shown = one.puzzle.to_dict()
        for index in (index for index, step in enumerate(steps) if step.chain):
            assert not all_follow(
                shown, set(start.fish), set(start.empty), steps[:index] + steps[index + 1 :]
            )


def breaks_within(rings, count, still_open, fish, forced):
    """Whether a rule breaks after at most that many forced fish, taken in any order."""
    waiting, left = [ring for ring in rings if not ring & fish], count - len(fish)
    still_open = still_open.difference(*(ring for ring in rings if ring & fish))
    options = [ring & still_open for ring in waiting]
    if min(len(waiting), len(still_open)) < left or not all(options):
        return True
    if left == 1 and not still_open.intersection(*options):
        return True
    if len(still_open) == left and any(len(tiles) > 1 for tiles in options):
        return True
    lone = {tile for tiles in options if len(tiles) == 1 for tile in tiles} if forced else ()
    return any(breaks_within(rings, count, still_open, fish | {tile}, forced - 1) for tile in lone)


def test_no_chain_could_do_with_fewer_forced_fish():
    lengths = set()
    for shown, fish, empty, step in replay():
        if forced := sum(link.rule == "one-tile-left" for link in step.chain):
            start = plain.rings(shown), shown["fish"], plain.open_tiles(shown) - empty
            supposed = fish | moved(step, "rule-out")
            assert breaks_within(*start, supposed, forced)
            assert not breaks_within(*start, supposed, forced - 1)
            lengths.add(forced)
    assert lengths >= {1, 2}


def test_a_what_if_comes_only_when_the_plain_rules_find_no_fish():
    for shown, fish, empty, step in replay():
        if step.chain:
            still_open = plain.open_tiles(shown) - empty - fish
            assert plain.follow_plain_rules(plain.rings(shown), shown["fish"], still_open, fish)[1] == fish


def phrases_in(blank):
    if isinstance(blank, Phrase):
        yield blank
        blank = list(blank.values.values())
    for part in blank if isinstance(blank, list) else ():
        yield from phrases_in(part)


def test_every_sentence_is_used_and_gets_just_its_blanks():
    used = set()
    for *_, step in replay():
        for one in phrases_in([link.reason for link in (step, *step.chain)]):
            sentence = (COMMON_MESSAGES | MESSAGES)[one.message]
            assert {name for _, name, _, _ in Formatter().parse(sentence) if name} == set(one.values)
            used.add(one.message)
    assert used - set(COMMON_MESSAGES) == set(MESSAGES)


def test_a_what_if_reads_as_a_person_would_say_it():
    steps = game.steps(pond(2, (0, 3, 1), (1, 2, 1), (3, 2, 3)), Position())
    what_if = next(step for step in steps if step.chain).to_dict(MESSAGES)
    assert what_if["text"] == (
        "A fish at row 1 column 3 would fill all 3 rings, which leaves the second fish nowhere, "
        "as every fish needs a ring of its own. So that tile is empty."
    )
    assert [link["rule"] for link in what_if["chain"]] == ["suppose", "too-few-rings"]


@pytest.mark.parametrize(
    ("name", "rule", "later"),
    [
        ("teach-one-tile", "one-tile-left", {"empty-inside", "ring-has-fish", "what-if", "counting"}),
        ("teach-inside", "empty-inside", {"ring-has-fish", "what-if", "counting"}),
        ("teach-full-ring", "ring-has-fish", {"what-if", "counting"}),
        ("teach-what-if", "what-if", {"counting"}),
        ("teach-counting", "counting", {"what-if"}),
    ],
)
def test_every_pond_of_a_lesson_uses_its_rule_and_none_that_is_taught_later(name, rule, later):
    for one in made(name, 100):
        rules = Counter(step.rule for step in game.steps(one.puzzle, Position()))
        assert rule in rules
        assert later.isdisjoint(rules)
        assert rules["what-if"] <= 1
        assert len(one.puzzle.ripples) == one.puzzle.fish + 1


def test_every_mistake_is_listed_once():
    position = Position(fish=((0, 0), (0, 0), (2, 2)), empty=((1, 1), (3, 3)))
    found = game.mistakes(pond(1, (3, 2, 1), (3, 4, 1)), position)
    assert [list(one.cells) for one in found] == [[(0, 0)], [(2, 2)], [(3, 3)]]


def test_a_pond_that_is_not_fair_has_no_steps():
    with pytest.raises(AnswerIsNo, match="many-solutions"):
        list(game.steps(pond(1, (3, 3, 1)), Position()))
