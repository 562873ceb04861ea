"""The released surface: the commands, settings, JSON keys and Python names that programs may rely on.

surface.json records it. After adding a command, an option or a key, update the record with:

    python -m tests.releases.surface

A Python name is promised only if surface.json or `puzzlefarm.__all__` lists it. To promise another, name it:

    python -m tests.releases.surface puzzlefarm.kit.cells.beside
"""

import inspect
import json
import sys
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name

from typer.main import get_command

import puzzlefarm
from puzzlefarm.catalog import built_in_recipes, load_game
from puzzlefarm.models import Model
from puzzlefarm_cli.main import make_app
from tests.shell import GAMES

FILE = Path(__file__).with_name("surface.json")
RELEASED = json.loads(FILE.read_text())


def commands():
    """Return each command's arguments in order, and its options. An optional one ends in "?"."""
    return {
        name: {
            "arguments": [
                one.name + "?" * (not one.required)
                for one in command.params
                if one.param_type_name == "argument"
            ],
            "options": sorted(
                flag + "?" * (not one.required)
                for one in command.params
                if one.param_type_name == "option"
                for flag in (*one.opts, *one.secondary_opts)
            ),
        }
        for name, command in get_command(make_app()).commands.items()
    }


def keys_of(model):
    return [name + "?" * (not field.is_required()) for name, field in model.model_fields.items()]


def parameters_of(value):
    if inspect.isclass(value) and issubclass(value, Model):
        return []
    try:
        parameters = inspect.signature(getattr(value, "py_func", value)).parameters.values()
    except (TypeError, ValueError):
        return []
    required = (
        inspect.Parameter.POSITIONAL_ONLY,
        inspect.Parameter.POSITIONAL_OR_KEYWORD,
        inspect.Parameter.KEYWORD_ONLY,
    )
    return [one.name + "?" * (one.default is not one.empty or one.kind not in required) for one in parameters]


def python_names(new_names):
    """Return the parameters of each promised name. One that is gone is left out, for `breaks` to report."""
    found = {name: parameters_of(resolve_name(name)) for name in new_names}
    for name in [*RELEASED["python"]["names"], *(f"puzzlefarm.{name}" for name in puzzlefarm.__all__)]:
        with suppress(AttributeError):
            found[name] = parameters_of(resolve_name(name))
    return dict(sorted(found.items()))


def games():
    found = {}
    for game in map(load_game, GAMES):
        models = {
            name: keys_of(getattr(game.about, name))
            for name in ("recipe", "rules", "puzzle", "solution", "position")
        }
        lists = {"recipes": built_in_recipes(game), "formats": [form.name for form in game.formats]}
        found[game.about.name] = models | {
            key: [f"{name}?" for name in names] for key, names in lists.items()
        }
    return found


def surface(new_names=()):
    settings = {"file": {"keys": keys_of(puzzlefarm.Settings)}}
    return {
        "commands": commands(),
        "settings": settings,
        "games": games(),
        "python": {"names": python_names(new_names)},
    }


def breaks(released, today):
    """Yield each way in which a program that was written against `released` could fail on `today`."""
    for part, groups in released.items():
        for group, lists in groups.items():
            for name, old in lists.items():
                new = today[part].get(group, {}).get(name)
                if new is None:
                    yield f"{group} {name} is gone"
                else:
                    in_order = part == "python" or name == "arguments"
                    yield from (f"{group} {name}: {fault}" for fault in _faults(old, new, in_order))


def _faults(old, new, in_order):
    names = [one.rstrip("?") for one in new]
    yield from (f"{one} is gone" for one in old if one.rstrip("?") not in names)
    yield from (f"{one} is now required" for one in new if not one.endswith("?") and one not in old)
    if in_order and names[: len(old)] != [one.rstrip("?") for one in old]:
        yield "the order has changed"


if __name__ == "__main__":
    today = surface(sys.argv[1:])
    if faults := list(breaks(RELEASED, today)):
        raise SystemExit("\n".join(faults))
    groups = (
        f' "{part}": {{\n'
        + ",\n".join(
            f'  "{group}": {{\n'
            + ",\n".join(f'   "{name}": {json.dumps(one)}' for name, one in lists.items())
            + "\n  }"
            for group, lists in some.items()
        )
        + "\n }"
        for part, some in today.items()
    )
    FILE.write_text("{\n" + ",\n".join(groups) + "\n}\n")
