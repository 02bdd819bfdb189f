"""What a program can see of clawkit, as plain data. `names.json` and `commands.json` hold what
these functions gave for commit 404d901. They are never made again; a later release adds its own."""

import dataclasses
import functools
import inspect

import click

# Each command that prints JSON, with arguments that keep it short.
JSON_COMMANDS = {
    "bench": "bench --only launch",
    "check": "check saxpy {kernel}",
    "clinfo": "clinfo {report}",
    "doctor": "doctor",
    "explain": "explain INVALID_WORK_GROUP_SIZE",
    "fingerprint": "fingerprint",
    "lbm bench": "lbm bench --size 32 --dim 2 --no-tune --report",
    "lbm run": "lbm run cylinder --size 6 --steps 40",
    "lbm scaling": "lbm scaling --size 8 --planes 16",
    "lbm validate": "lbm validate poiseuille",
    "lint": "lint {kernel}",
    "ops bench": "ops bench transpose",
    "progress": "progress",
    "roofline": "roofline",
    "soak": "soak --frames 12 --faults 1 --size 64x64 --seed 1",
}
KERNEL = """kernel void saxpy(float a, global const float *x, global float *y, int n)
{
    const int i = get_global_id(0);
    if (i >= n) return;
    barrier(CLK_GLOBAL_MEM_FENCE);
    y[i] = a * x[i];
}
"""


def parameters(function):
    """[name, kind, default] of each. A default that is no plain value is only said to exist."""

    def default(value):
        if value is inspect.Parameter.empty:
            return None
        return repr(value) if isinstance(value, int | float | str | None) else "..."

    found = inspect.signature(function).parameters.values()
    return [[p.name, p.kind.name, default(p.default)] for p in found]


def describe(thing):
    if not inspect.isclass(thing):
        return {"call": parameters(thing)} if inspect.isfunction(inspect.unwrap(thing)) else {}
    own = [base for base in thing.__mro__ if base.__module__.startswith("clawkit")]
    members = {}
    for name in sorted({name for base in own for name in vars(base)}):
        member = inspect.getattr_static(thing, name)
        if name[0] != "_" or name in ("__getitem__", "__call__", "__enter__", "__iter__"):
            plain = isinstance(member, property | functools.cached_property)
            members[name] = {} if plain else describe(getattr(thing, name))
    described = {"members": members}
    if any("__init__" in vars(base) for base in own):
        described["call"] = parameters(thing)
    if dataclasses.is_dataclass(thing):
        described["fields"] = [field.name for field in dataclasses.fields(thing)]
    return described


def commands(command, path=()):
    """The arguments and options of every command."""
    if isinstance(command, click.Group):
        context = click.Context(command)
        children = {n: command.get_command(context, n) for n in command.list_commands(context)}
        return {k: v for n, c in children.items() for k, v in commands(c, (*path, n)).items()}
    described = {}
    positions = iter(range(len(command.params)))
    for one in command.params:
        names = [f"argument {next(positions)}"] if isinstance(one, click.Argument) else one.opts
        for name in [*names, *one.secondary_opts]:
            described[name] = {
                "required": one.required,
                "values": 0 if getattr(one, "is_flag", False) else one.nargs,
                "repeats": one.multiple,
                "choices": list(getattr(one.type, "choices", [])),
            }
    return {" ".join(path): described}


def json_fields(value, path=""):
    """The path of every field, such as `devices[].name`."""
    if isinstance(value, list):
        return {found for item in value for found in json_fields(item, f"{path}[]")}
    if isinstance(value, dict):
        inner = [json_fields(item, f"{path}.{key}") for key, item in value.items()]
        return {f"{path}.{key}" for key in value}.union(*inner)
    return set()
