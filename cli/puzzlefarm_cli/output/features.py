"""Prints a game's features: their meanings, and the spread of their values as histograms."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from puzzlefarm.features import Feature
from puzzlefarm.models import Json
from puzzlefarm.rendering.numbers import percent, roughly
from puzzlefarm_cli.output.printing import table

_WIDTH = 100
_MOST_ROWS = 16
_LONGEST_BAR = 30
_FULL, _SLIVER = "█", "▏"

Spread = Sequence[Json]
"""A feature's values in order, each as its "value" and its "count"."""


def feature_list(features: Iterable[Feature]) -> str:
    """List each feature with its meaning, and with the words that it can be."""
    meanings = {one.name: _meaning_with_words(one) for one in features}
    indent = max(map(len, meanings)) + 2
    wrapper = textwrap.TextWrapper(max(_WIDTH - indent, 40), break_on_hyphens=False)
    return "\n".join(
        f"{name:<{indent}}" + f"\n{' ' * indent}".join(wrapper.wrap(text)) for name, text in meanings.items()
    )


def _meaning_with_words(feature: Feature) -> str:
    if not feature.words or ", ".join(feature.words) in feature.meaning:
        return feature.meaning
    return f"{feature.meaning} One of {' < '.join(feature.words)}."


def rarity(count: int, total: int) -> str:
    return f"1 in {roughly(total / count)}" if 10 * count <= total else percent(count / total)


def histograms(features: Mapping[str, Feature], spreads: Mapping[str, Spread]) -> str:
    """Draw each feature that varies, and then name those that do not."""
    parts = [_histogram(features[name], spread) for name, spread in spreads.items() if len(spread) > 1]
    constant = [f"{name}={_spelled(one[0]['value'])}" for name, one in spreads.items() if len(one) == 1]
    if constant:
        text = f"The same in all: {', '.join(constant)}"
        parts.append(textwrap.fill(text, _WIDTH, subsequent_indent="  ", break_on_hyphens=False))
    return "\n\n".join(parts)


def _histogram(feature: Feature, spread: Spread) -> str:
    bins = _bins(feature, spread)
    counts = [sum(one["count"] for one in values) for values in bins]
    # A value that came even once gets a mark, as the rare ones are those that a designer looks for.
    bars = [_FULL * (_LONGEST_BAR * count // max(counts)) or _SLIVER for count in counts]
    rows = [
        (_label(feature, values), bar, f"{count:,}", rarity(count, sum(counts)))
        for values, bar, count in zip(bins, bars, counts, strict=True)
    ]
    return f"{feature.name}\n{table(rows, '><>>', '  ')}"


def _bins(feature: Feature, spread: Spread) -> list[Spread]:
    """Group the values into rows. Where there are too many, those at the ends keep rows of their own."""
    if len(spread) <= _MOST_ROWS or feature.words:
        return [[one] for one in spread]
    if feature.words is not None:
        end = _MOST_ROWS // 2 - 1
        return [*([one] for one in spread[:end]), spread[end:-end], *([one] for one in spread[-end:])]
    least, *between, most = spread
    width = (most["value"] - least["value"]) / (_MOST_ROWS - 2)
    if all(isinstance(one["value"], int) for one in spread):
        # Bins that held unequal numbers of whole values would draw a false comb.
        width = -(-width // 1)
    groups = groupby(between, lambda one: (one["value"] - between[0]["value"]) // width)
    return [[least], *(list(group) for _, group in groups), [most]]


def _label(feature: Feature, values: Spread) -> str:
    first, last = _spelled(values[0]["value"]), _spelled(values[-1]["value"])
    if len(values) == 1:
        return first
    return f"{first} to {last}" if feature.words is None else f"{len(values):,} others"


def _spelled(value: object) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    return str(value).lower() if isinstance(value, bool) else str(value)
