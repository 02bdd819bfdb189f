"""environment.lock.yml is one answer to what environment.yml and pyproject.toml ask for."""

import re
import tomllib

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start

TEXT = start.VERSIONS.read_text(encoding="utf-8")
LOCK = yaml.safe_load(TEXT)
*CONDA, PIP = LOCK["dependencies"]


def unmet(requirements, locked):
    pins = (re.split("=+", line) for line in locked)
    versions = {canonicalize_name(name): version for name, version, *_ in pins}
    versions["matplotlib"] = versions["matplotlib-base"]
    return [
        str(wanted)
        for wanted in map(Requirement, requirements)
        if (version := versions.get(canonicalize_name(wanted.name))) is None
        or (wanted.specifier and version not in wanted.specifier)
    ]


def test_it_meets_environment_yml():
    channels, groups = start.read_environment("linux")
    specs = [spec for group in groups.values() for spec in group]
    as_pip_says = [re.sub(r"(?<=\w)=([\d.]+)$", r"==\1.*", spec) for spec in specs]
    assert LOCK["channels"] == channels
    assert unmet(as_pip_says, CONDA + PIP["pip"]) == [], "run `python start.py lock`"


def test_it_meets_pyproject_toml_with_every_extra():
    project = tomllib.loads((start.ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = sum(project["optional-dependencies"].values(), project["dependencies"])
    assert unmet(wanted, CONDA + PIP["pip"]) == [], "run `python start.py lock`"


def test_a_missing_or_older_package_would_be_noticed():
    assert unmet(["numpy>=2", "numpy>=99", "nonesuch"], CONDA) == ["numpy>=99", "nonesuch"]


def test_it_holds_exact_versions_and_no_address():
    assert set(LOCK) == {"channels", "dependencies"}
    assert all(re.fullmatch(r"[\w.-]+=[\w.!+]+=[\w.+]+", line) for line in CONDA)
    assert all(re.fullmatch(r"[\w.-]+==[\w.!+]+", line) for line in PIP["pip"])
    assert "/" not in TEXT
