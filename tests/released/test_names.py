"""Promise 1: every name, signature, field, command and flag of the first release still works."""

import json
from importlib import import_module
from pathlib import Path

import pytest

from clawkit.cli.main import cli
from tests.released.surface import commands, describe

HERE = Path(__file__).parent
NAMES = json.loads((HERE / "names.json").read_bytes())
COMMANDS = json.loads((HERE / "commands.json").read_bytes())


def broken_calls(was, now):
    """Whatever could be passed still can, in the same place and with the same default."""
    today = {name: (index, kind, default) for index, (name, kind, default) in enumerate(now)}
    for index, (name, kind, default) in enumerate(was):
        if kind.startswith("VAR_"):
            kept = kind in [row[1] for row in now]
        elif name in today:
            place, new_kind, new_default = today[name]
            kept = new_kind in (kind, "POSITIONAL_OR_KEYWORD") and default in (None, new_default)
            kept &= kind == "KEYWORD_ONLY" or place == index
        else:
            kept = False
        if not kept:
            yield f"parameter {name}"
    for name, kind, default in now:
        if default is None and not kind.startswith("VAR_") and name not in [row[0] for row in was]:
            yield f"new required parameter {name}"


def breaks(was, now):
    if "call" in was:
        yield from broken_calls(was["call"], now.get("call", []))
    yield from (f"field {f}" for f in was.get("fields", []) if f not in now.get("fields", []))
    for name, member in was.get("members", {}).items():
        if name in now.get("members", {}):
            yield from (f"{name}: {text}" for text in breaks(member, now["members"][name]))
        elif name not in now.get("fields", []):
            yield f"member {name}"


@pytest.mark.parametrize("module", sorted({key.partition(":")[0] for key in NAMES}))
def test_a_released_module(module):
    names = {k.partition(":")[2]: was for k, was in NAMES.items() if k.startswith(f"{module}:")}
    found = {
        n: list(breaks(was, describe(getattr(import_module(module), n))))
        for n, was in names.items()
    }
    assert {name: texts for name, texts in found.items() if texts} == {}


@pytest.mark.parametrize(
    "later",
    [
        lambda a: 0,
        lambda b, a=1: 0,
        lambda a, b=2: 0,
        lambda a, *, b=1: 0,
        lambda a, b=1, *, c: 0,
    ],
)
def test_a_changed_signature_is_noticed(later):
    was = describe(lambda a, b=1: 0)
    assert list(breaks(was, describe(later)))
    assert not list(breaks(was, describe(lambda a, b=1, c=2: 0)))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_released_command(command):
    today = commands(cli)[command]
    for name, was in COMMANDS[command].items():
        now = today[name]
        assert now["values"] == was["values"] and now["repeats"] >= was["repeats"], name
        assert now["required"] <= was["required"], name
        assert not now["choices"] or set(now["choices"]) >= set(was["choices"]) != set(), name
    assert [
        name for name in today if today[name]["required"] and name not in COMMANDS[command]
    ] == []
