"""Writes real packs with the `cli` fixture, and validates each against the schema."""

import json
from hashlib import sha256
from pathlib import Path

from jsonschema import Draft202012Validator

from puzzlefarm_publishing.packs import SCHEMA_FILE

VALIDATOR = Draft202012Validator(
    json.loads(SCHEMA_FILE.read_text()), format_checker=Draft202012Validator.FORMAT_CHECKER
)


def packed(cli, options="", name="main"):
    cli(f"pack {name} --out pack.json {options}")
    pack = json.loads(Path("pack.json").read_bytes())
    VALIDATOR.validate(pack)
    canonical = json.dumps(pack["puzzles"], sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert pack["sha256"] == sha256(canonical.encode()).hexdigest()
    return pack


def calendar_with_steps(cli, game, recipes):
    cli(f"daily {game} {recipes} --name main --from 2100-01-01 --days 1")
    return packed(cli, "--steps")
