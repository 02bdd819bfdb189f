"""Keeps the names of earlier releases working, from the table in `moved.toml`."""

from __future__ import annotations

import sys
import tomllib
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType


@cache
def table(section: str) -> dict:
    """Released names and today's, for "modules", "experiments" or "kernels"."""
    with Path(__file__).with_suffix(".toml").open("rb") as file:
        return tomllib.load(file)[section]


class ReleasedModules:
    """An import hook, asked last: it answers for a module that is no longer where it was."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, old = name.partition(".")
        if package != "clawkit":
            return None
        is_package = any(row.startswith(f"{old}.") for row in table("modules"))
        if is_package or old in table("modules"):
            return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__.partition(".")[2]
        homes = [import_module(f"clawkit.{home}") for home in table("modules").get(old, [])]
        if len(homes) == 1 and not old.startswith("experiments."):
            sys.modules[module.__name__] = homes[0]
            return
        names = {k: v for home in homes[::-1] for k, v in vars(home).items() if k[0] != "_"}
        public = [name for home in homes for name in getattr(home, "__all__", [])]
        for was in table("experiments"):
            topic, _, name = was.partition(".")
            if old == f"experiments.{topic}":
                names[name] = import_module("clawkit.learn.recordings.registry").find(was)
                public.append(name)
        vars(module).update(names, __all__=sorted(set(public)))
