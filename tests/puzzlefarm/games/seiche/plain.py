"""Seiche written straight from its rules, in sets and loops. It shares nothing with the kernels.

A pond here is its JSON: a dict with `water`, `fish` and `ripples`.
"""

from fractions import Fraction
from itertools import combinations, islice


def distance(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def rectangle(pond):
    return {(row, column) for row, line in enumerate(pond["water"]) for column in range(len(line))}


def water(pond):
    return {(row, column) for row, column in rectangle(pond) if pond["water"][row][column] == "."}


def rings(pond):
    tiles = water(pond)
    return [{tile for tile in tiles if distance(tile, ripple) == ripple[2]} for ripple in pond["ripples"]]


def on_rings(pond):
    return set().union(*rings(pond))


def open_tiles(pond):
    return {tile for tile in on_rings(pond) if all(distance(tile, r) >= r[2] for r in pond["ripples"])}


def layouts(pond, most, *, fish_may_be_inside=False):
    all_rings = rings(pond)
    tiles = on_rings(pond) if fish_may_be_inside else open_tiles(pond)

    def extend(fish):
        if len(fish) > pond["fish"] or any(len(ring & fish) > 1 for ring in all_rings):
            return
        waiting = [ring for ring in all_rings if not ring & fish]
        if waiting:
            for tile in sorted(waiting[0] & tiles):
                yield from extend(fish | {tile})
        elif len(fish) == pond["fish"]:
            yield fish

    return list(islice(extend(frozenset()), most))


def layouts_if_rings_may_hold_several(pond):
    all_rings = rings(pond)
    choices = map(set, combinations(open_tiles(pond), pond["fish"]))
    return [fish for fish in choices if all(ring & fish for ring in all_rings)]


def follow_plain_rules(all_rings, count, still_open, fish, *, last_fish=True):
    """Apply one rule at a time. Return the open tiles and the fish, or None at a contradiction."""
    while True:
        waiting = [ring for ring in all_rings if not ring & fish]
        left = count - len(fish)
        if left < 0 or len(still_open) < left:
            return None
        if any(len(ring & fish) > 1 for ring in all_rings) or any(not ring & still_open for ring in waiting):
            return None
        beside_a_fish = {tile for ring in all_rings if ring & fish for tile in ring & still_open}
        alone = [ring & still_open for ring in waiting if len(ring & still_open) == 1]
        if beside_a_fish:
            still_open = still_open - beside_a_fish
        elif alone:
            still_open, fish = still_open - alone[0], fish | alone[0]
        elif still_open and left == 0:
            still_open = set()
        elif still_open and left == len(still_open):
            still_open, fish = set(), fish | still_open
        elif last_fish and left == 1 and still_open.intersection(*waiting) != still_open:
            still_open = still_open.intersection(*waiting)
        else:
            return still_open, fish


def grade(pond):
    """Return the grade of a pond with one layout, or None if the reader is stuck."""
    all_rings, count = rings(pond), pond["fish"]
    still_open, fish = follow_plain_rules(all_rings, count, open_tiles(pond), set())
    hidden, rounds = count - len(fish), 0
    while still_open:
        empty = {
            t for t in still_open if not follow_plain_rules(all_rings, count, still_open - {t}, fish | {t})
        }
        found = {t for t in still_open if not follow_plain_rules(all_rings, count, still_open - {t}, fish)}
        if not empty and not found:
            return None
        rounds += 1
        still_open, fish = follow_plain_rules(all_rings, count, still_open - empty - found, fish | found)
    score = 10 * count + len(all_rings) + 2 * rounds + hidden
    return {"score": score, "what_ifs": rounds, "hidden_fish": hidden, "rings": len(all_rings)}


def has_spare_ring(pond, fish):
    for index in range(len(pond["ripples"])):
        fewer = {**pond, "ripples": pond["ripples"][:index] + pond["ripples"][index + 1 :]}
        if layouts(fewer, 2) == [fish] and grade(fewer):
            return True
    return False


def ring_share(pond, ripple):
    return Fraction(sum(distance(tile, ripple) == ripple[2] for tile in rectangle(pond)), 4 * ripple[2])


def problems(pond, rules):
    found, faults = layouts(pond, 2), set()
    if len(found) != 1:
        faults.add("many-solutions" if found else "no-solution")
    elif not grade(pond):
        faults.add("needs-guessing")
    elif has_spare_ring(pond, found[0]):
        faults.add("spare-ring")
    pairs = combinations(found[0], 2) if len(found) == 1 else []
    if any(max(abs(a[0] - b[0]), abs(a[1] - b[1])) < rules.fish_gap for a, b in pairs):
        faults.add("fish-too-close")
    if len(pond["ripples"]) > rules.max_rings:
        faults.add("too-many-rings")
    if any(ring_share(pond, ripple) < Fraction(str(rules.min_ring_share)) for ripple in pond["ripples"]):
        faults.add("clipped-ring")
    return faults


def images(pond, fish):
    """Give the size, the fish and the ripples under each of the four motions, the identity first."""
    size = len(pond["water"]), len(pond["water"][0])
    rows, columns = list(range(size[0])), list(range(size[1]))
    return [
        (
            size,
            {(down[r], across[c]) for r, c in fish},
            {(down[r], across[c], n) for r, c, n in pond["ripples"]},
        )
        for down in (rows, rows[::-1])
        for across in (columns, columns[::-1])
    ]


def are_duplicates(first_images, second_images):
    return any(image[:2] == second_images[0][:2] for image in first_images)


def are_alike(first_images, second_images, share):
    def mostly(a, b):
        return len(a & b) * share.denominator > share.numerator * max(len(a), len(b))

    size, fish, ripples = second_images[0]
    return any(s == size and mostly(f, fish) and mostly(r, ripples) for s, f, r in first_images)
