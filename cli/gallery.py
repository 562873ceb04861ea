"""The command that shows what each game looks like."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cli.options import AsJson, settings_from
from cli.printing import print_json


def gallery(
    out: Annotated[Path, Option(metavar="FOLDER", help="The folder to write in.")],
    game: Annotated[str | None, Argument(metavar="[GAME]", help="Only this game.")] = None,
    as_json: AsJson = False,
) -> None:
    """Draw a sheet of puzzles for each game, with an index page.

    It replaces an earlier gallery's files, and no others.

    \b
    Example:
      puzzlefarm gallery --out gallery
    """
    from puzzlefarm.catalog import load_game, working_games
    from puzzlefarm.gallery import write_gallery

    settings_from()
    files = list(map(str, write_gallery(working_games() if game is None else [load_game(game)], out)))
    print_json({"files": files}) if as_json else print("\n".join(files))


COMMANDS = (gallery,)
