"""The released surface: the commands, settings, routes, metrics, keys and Python names that programs rely on.

surface.json records it. After adding any of these but a Python name, update the record with:

    python -m tests.releases.surface

A Python name is promised only if surface.json or `puzzlefarm.__all__` lists it. To promise another, name it:

    python -m tests.releases.surface puzzlefarm.kit.cells.beside
"""

import asyncio
import inspect
import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from string import Formatter

import yaml
from typer.main import get_command

import puzzlefarm
from puzzlefarm.catalog import built_in_recipes, load_game
from puzzlefarm.engine.filters import features_of
from puzzlefarm.models import Model
from puzzlefarm.rendering.outputs import WRITERS
from puzzlefarm.steps import COMMON_MESSAGES
from puzzlefarm_cli.main import make_app
from puzzlefarm_jobs.reports.findings import KINDS, HealthFinding
from puzzlefarm_jobs.reports.jobs import read_report
from puzzlefarm_monitoring.metrics import BankCollector
from puzzlefarm_monitoring.server import make_site
from puzzlefarm_monitoring.tokens import READ_VARIABLE, WRITE_VARIABLE, Tokens
from puzzlefarm_publishing.ladders.plan import Chapter
from puzzlefarm_service.web import app as service
from puzzlefarm_service.web.backend import Backend
from puzzlefarm_storage.schema import open_bank
from tests.releases.frozen import load
from tests.shell import GAMES, ROOT

FILE = Path(__file__).with_name("surface.json")
RELEASED = json.loads(FILE.read_text())


def optional(names):
    """Mark names that a program need not use. A new one is then no break."""
    return [f"{name}?" for name in names]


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
        for name, command in sorted(get_command(make_app()).commands.items())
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
        lists = {
            "recipes": built_in_recipes(game),
            "formats": [form.name for form in game.formats],
            "features": features_of(game),
            "messages": with_blanks(game.about.messages),
        }
        found[game.about.name] = models | {key: optional(names) for key, names in lists.items()}
    return found


def with_blanks(messages):
    """Return each message's key with its blanks, on which an app's translation depends."""
    return [
        f"{key}({','.join(sorted({part[1] for part in Formatter().parse(text) if part[1]}))})"
        for key, text in messages.items()
    ]


def openapi_of(bank):
    """Ask the service for its document, with no server and none of its child processes."""
    app, sent = service.make_app(Backend(bank, puzzlefarm.Settings(), [], Tokens({}))), []

    async def send(message):
        sent.append(message.get("body", b""))

    request = {"type": "http", "method": "GET", "path": "/openapi.json", "query_string": b"", "headers": []}
    asyncio.run(app(request, None, send))
    return json.loads(b"".join(sent))


def service_routes(bank):
    """Return what each route of `serve` takes, the keys of its reply, and its statuses."""
    document = openapi_of(bank)

    def schema_in(part):
        schema = part["content"]["application/json"]["schema"] if part else {}
        return document["components"]["schemas"].get(schema.get("$ref", "").rpartition("/")[2], schema)

    def describe(route):
        body = schema_in(route.get("requestBody"))
        token = ["Authorization" + "?" * ({} in route["security"])] if "security" in route else []
        return {
            "parameters": [one["name"] + "?" * (not one["required"]) for one in route.get("parameters", [])],
            "headers": token,
            "body": [key + "?" * (key not in body.get("required", [])) for key in body.get("properties", [])],
            "reply": optional(schema_in(route["responses"]["200"])["properties"]),
            "statuses": optional(route["responses"]),
        }

    return {
        f"{method.upper()} {path}": describe(route)
        for path, routes in document["paths"].items()
        for method, route in routes.items()
    }


def monitor_routes(bank):
    """Return each route's methods. Their parameters are not declared, so test_page_addresses.py uses each."""
    routes = make_site(lambda: bank, puzzlefarm.Settings()).routes
    return {route.path: {"methods": optional(sorted(route.methods))} for route in routes}


def metrics(bank):
    """Return each metric's type and labels. One that has no sample in this bank still declares its labels."""
    undeclared = {"puzzlefarm_finding": HealthFinding("no-workers", "", "").to_dict()}
    return {
        family.name: {
            "type": [family.type],
            "labels": optional(undeclared.get(family.name, family._labelnames)),
        }
        for family in BankCollector(bank, puzzlefarm.Settings()).collect()
    }


def rules_in(file, kind):
    groups = yaml.safe_load((ROOT / "monitoring/prometheus" / file).read_text())["groups"]
    rules = (rule for group in groups for rule in group["rules"])
    return optional(dict.fromkeys(rule[kind] for rule in rules if kind in rule))


def surface(new_names=()):
    with (
        tempfile.TemporaryDirectory() as folder,
        open_bank(load(FILE.with_name("bank-0004.sqlite"), Path(folder, "bank.db"))) as bank,
    ):
        return {
            "commands": commands(),
            "settings": {
                "file": {"keys": keys_of(puzzlefarm.Settings)},
                "environment": {"tokens": optional([WRITE_VARIABLE, READ_VARIABLE])},
                "plan": {"chapter": keys_of(Chapter)},
            },
            "output": {
                "all games": {
                    "formats": optional(WRITERS),
                    "messages": optional(with_blanks(COMMON_MESSAGES)),
                },
                "job report": {"keys": optional(read_report(bank, 1).to_dict())},
            },
            "service": service_routes(bank),
            "monitor": monitor_routes(bank),
            "metrics": metrics(bank),
            "health": {
                "findings": {"kinds": optional(KINDS)},
                "prometheus": {
                    "alerts": rules_in("alerts.yml", "alert"),
                    "records": rules_in("recording.yml", "record"),
                },
            },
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
