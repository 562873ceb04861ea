"""`puzzlefarm gallery`: draws a sheet of puzzles for each game, with an index in Markdown."""

import re
import textwrap
from collections.abc import Iterable
from pathlib import Path

from puzzlefarm.catalog import built_in_recipes
from puzzlefarm.engine.maker import maker_for
from puzzlefarm.errors import BadInput
from puzzlefarm.game import AnyGame
from puzzlefarm.records import Record
from puzzlefarm.rendering import as_svg
from puzzlefarm.rendering.outputs import picture_of

INDEX = "README.md"
_HEADING = "# Gallery\n\n`puzzlefarm gallery` made this page and its pictures.\n"
_SEEDS = range(20)


def write_gallery(games: Iterable[AnyGame], folder: Path) -> list[Path]:
    """Write the gallery and return its files. It ignores settings, so the bytes are the same anywhere."""
    samples = {game: [_sample(game, recipe) for recipe in _recipes_to_show(game)] for game in games}
    texts = {folder / _sheet_name(game): _sheet(records) for game, records in samples.items()}
    index = "\n".join([_HEADING, *(_section(game, records) for game, records in samples.items())])
    # The index comes first: it marks the folder as a gallery, even if the writing is cut short.
    texts = {folder / INDEX: index} | texts
    if not _is_a_gallery(folder) and (taken := next(filter(Path.exists, texts), None)):
        raise BadInput(f"{taken} exists, and is no part of a gallery. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in texts.items():
        file.write_bytes(text.encode())
    return list(texts)


def _is_a_gallery(folder: Path) -> bool:
    index = folder / INDEX
    return index.is_file() and index.read_text("utf-8", errors="replace").startswith(_HEADING)


def _recipes_to_show(game: AnyGame) -> list[str]:
    """Choose the first and the middle recipe, since the last are often too large for a small sheet."""
    names = list(built_in_recipes(game))
    return [name for place, name in enumerate(names) if place in (0, len(names) // 2)]


def _sample(game: AnyGame, recipe: str) -> Record:
    maker = maker_for(game.about.name, recipe)
    for seed in _SEEDS:
        output = maker.make_unfiltered(seed)
        if output.sound:
            break
    return maker.record_of(seed, output)


def _sheet_name(game: AnyGame) -> str:
    return f"{game.about.name}.svg"


def _sheet(records: list[Record]) -> str:
    """Draw two puzzles in a row, with each one's solution under it."""
    puzzles = [(f"{one.recipe} · score {one.grade['score']}", picture_of(one, False)) for one in records]
    solutions = [(f"{one.recipe} · solution", picture_of(one, True)) for one in records]
    return as_svg([*puzzles, *solutions]) + "\n"


def _section(game: AnyGame, records: list[Record]) -> str:
    name = game.about.name
    commands = (f"puzzlefarm generate {name} {one.recipe} --seed {one.seed} --solution" for one in records)
    parts = [
        f"## {_as_plain_text(name.capitalize())}",
        textwrap.fill(_as_plain_text(game.about.rules_in_words), 120, break_on_hyphens=False),
        f"![Puzzles of {_as_plain_text(name)}, and their solutions]({_sheet_name(game)})",
        "\n".join(["```sh", *commands, "```"]),
    ]
    return "\n\n".join(parts) + "\n"


def _as_plain_text(words: str) -> str:
    return re.sub(r"[\\`*_\[\]<>#&|~]", r"\\\g<0>", words)
