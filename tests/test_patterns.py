"""Every regular expression in the packages takes linear time.

Each is found in the source, with the method that it is used by, and is given long texts that are built to
make its repeats backtrack. A linear pattern needs milliseconds for one. A quadratic pattern needs
minutes. The time is the processor's, so a busy machine changes little.
"""

import ast
import importlib
import re
import time
import tomllib
from collections import defaultdict
from re import _compiler, _parser

import pytest

from tests.shell import ROOT

LENGTH = 200_000
MOST_CPU_SECONDS = 2
METHODS = {"match", "fullmatch", "search", "findall", "finditer", "split", "sub", "subn"}
CHARACTERS = " a1A.-:,\n\"'_#\u05d0\u0620\u200b─"
REPEATS = (_parser.MAX_REPEAT, _parser.MIN_REPEAT, _parser.POSSESSIVE_REPEAT)
PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"][
    "packages"
]

# What some patterns take from the function that builds them.
LOCAL_VALUES = {"side": 9, "width": 7}


def uses_in(file):
    """Each pattern with a method that is called on it. One whose use is not seen counts as searched for."""
    nodes = list(ast.walk(ast.parse(file.read_text())))
    calls = [node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func)[:3] == "re."]
    names = {node.value: ast.unparse(node.targets[0]) for node in nodes if isinstance(node, ast.Assign)}
    methods = defaultdict(set)
    for node in nodes:
        if isinstance(node, ast.Attribute) and node.attr in METHODS:
            for name in ast.walk(node.value):
                methods[getattr(name, "id", "")].add(node.attr)
    parts = file.relative_to(ROOT).with_suffix("").parts
    module = importlib.import_module(".".join(parts if parts[0] == "puzzlefarm" else parts[1:]))
    for call in calls:
        if call.func.attr in {"compile", *METHODS}:
            pattern = getattr(module, names.get(call, ""), None)
            if not isinstance(pattern, re.Pattern):
                pattern = re.compile(eval(ast.unparse(call.args[0]), LOCAL_VALUES | vars(module)))
            if isinstance(pattern.pattern, bytes):
                pattern = re.compile(pattern.pattern.decode("latin-1"))
            used_by = methods[names.get(call)] if call.func.attr == "compile" else {call.func.attr}
            for method in sorted(used_by) or ["search"]:
                yield pytest.param(pattern, method, id=f"{file.relative_to(ROOT)}:{call.lineno}:{method}")


def parts_of(operator, value):
    """The alternative sequences within one item of a parsed pattern."""
    if operator is _parser.BRANCH:
        return value[1]
    if operator is _parser.ATOMIC_GROUP:
        return [value]
    return [value[-1]] if operator in (*REPEATS, _parser.SUBPATTERN, _parser.ASSERT) else []


def examples_of(items):
    """Short texts that a parsed pattern matches. A lone class of characters gives several."""
    if len(items) == 1 and items[0][0] in (_parser.IN, _parser.ANY, _parser.NOT_LITERAL):
        pattern = _compiler.compile(items)
        return list(filter(pattern.match, CHARACTERS))[:3] or [
            next(filter(pattern.match, map(chr, range(0x110000))))
        ]
    text = ""
    for index, (operator, value) in enumerate(items):
        if operator is _parser.LITERAL:
            text += chr(value)
        elif operator in (_parser.IN, _parser.ANY, _parser.NOT_LITERAL):
            text += examples_of(items[index : index + 1])[0]
        elif operator is not _parser.ASSERT and (parts := parts_of(operator, value)):
            text += examples_of(parts[0])[0] * (value[0] if operator in REPEATS else 1)
    return [text]


def pumps_of(items, before=""):
    """For each repeat without an upper bound: a text that leads up to it, and a text to repeat."""
    for index, (operator, value) in enumerate(items):
        start = before + examples_of(items[:index])[0]
        if operator in REPEATS and value[1] is _parser.MAXREPEAT:
            for unit in filter(None, examples_of(value[2])):
                yield start, unit
                yield "", start + unit
        for part in parts_of(operator, value):
            yield from pumps_of(part, start)


def pumped(pattern, length):
    for start, unit in sorted(set(pumps_of(_parser.parse(pattern.pattern, pattern.flags)))):
        yield start + unit * (length // len(unit)) + "\0\n\0"
        yield start + unit * (length // len(unit))


SOURCES = [file for package in PACKAGES for file in sorted((ROOT / package).rglob("*.py"))]
USES = [use for file in SOURCES if "\nimport re\n" in file.read_text() for use in uses_in(file)]


@pytest.mark.slow
@pytest.mark.timeout(120)
@pytest.mark.parametrize(("pattern", "method"), USES)
def test_a_pattern_finishes_on_texts_that_make_it_backtrack(pattern, method):
    for text in pumped(pattern, LENGTH):
        start = time.thread_time()
        if method in ("match", "fullmatch", "search"):
            getattr(pattern, method)(text)
        else:
            pattern.sub("", text)
        seconds = time.thread_time() - start
        assert seconds < MOST_CPU_SECONDS, repr(text[:40])


def test_the_patterns_of_the_source_are_found_with_their_methods():
    from puzzlefarm.reading import rows

    found = {use.values for use in USES}
    assert {(rows._LABEL, "fullmatch"), (rows._REMARK, "sub"), (re.compile("[a-z]"), "sub")} <= found
    assert not [file for file in SOURCES if re.search(r"from re import|import re as", file.read_text())]


@pytest.mark.parametrize(
    ("quadratic", "text"),
    [(r"no|\d\d? *[x ] *\d", "1    \0\n\0"), (r"\s*\S+", "    "), (r"a:\S*@", "a:a")],
)
def test_the_texts_include_those_that_make_known_patterns_quadratic(quadratic, text):
    assert text in pumped(re.compile(quadratic), 4)
