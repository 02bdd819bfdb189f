import shutil
import venv

import pytest

from clawkit import paths
from tests.install.installing import call, wheel


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    root = tmp_path_factory.mktemp("source")
    for name in ("clawkit", "kernels", "data", "notebooks", "docs"):
        shutil.copytree(paths.ASSETS / name, root / name, ignore=shutil.ignore_patterns("*.pyc"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(paths.ASSETS / name, root)
    return root


@pytest.fixture
def bare_venv(source, tmp_path_factory):
    """The wheel with its `intel` extra, and only what the package index adds to that."""
    prefix = tmp_path_factory.mktemp("venv")
    venv.create(prefix, symlinks=True, with_pip=True)
    call(prefix / "bin" / "pip", "install", "--no-compile", f"{wheel(source)}[intel]", cwd=prefix)
    yield prefix
    shutil.rmtree(prefix)
