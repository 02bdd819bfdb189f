import base64
import json
from dataclasses import replace

import numpy as np
import pytest

from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitWarning
from clawkit.runtime.buffers import allocate, from_device
from clawkit.runtime.building.programs import prepare
from clawkit.video.loading import program_cache
from clawkit.video.loading.arguments import ArgumentError
from clawkit.video.loading.program_cache import ProgramCache

SOURCE = '#include "outer.h"\nkernel void put(global int *x, int y) { *x = VALUE + y; }\n'


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my kernels"
    folder.mkdir()
    (folder / "put.cl").write_text(SOURCE)
    (folder / "outer.h").write_text('#pragma once\n#include "outer.h"\n#include <inner.h> /* a\n*/')
    (folder / "inner.h").write_text("#define VALUE 1\n")
    return folder


@pytest.fixture
def cache(tmp_path):
    return ProgramCache(tmp_path / "cache")


def result(queue, built):
    out = allocate(queue, 4)
    built.kernel("put")(queue, (1,), None, out, np.int32(10))
    return built.outcome, from_device(queue, out, 1, np.int32)[0]


def test_a_hit_runs_and_still_checks_and_a_changed_header_misses(queue, cache, project):
    assert result(queue, cache.build(queue, project / "put.cl")) == ("miss", 11)
    hit = ProgramCache(cache.folder).build(queue, project / "put.cl")
    assert result(queue, hit) == ("hit", 11)
    with pytest.raises(ArgumentError, match="int y"):
        hit.kernel("put").check((1,), allocate(queue, 4), np.float32(1))
    (project / "inner.h").write_text("#define VALUE 2\n")
    assert result(queue, cache.build(queue, project / "put.cl")) == ("miss", 12)


def test_the_key_holds_source_headers_options_device_and_driver(queue, project, monkeypatch):
    def key(*arguments, **options):
        return program_cache._key(prepare(*arguments, **options), queue.device)

    folder = ["-I", str(project)]
    keys = [key(SOURCE, options=folder), key(SOURCE), key(SOURCE + "int f();", options=folder)]
    assert keys[0] == key(SOURCE, options=f'-I "{project}"') == key(SOURCE, None, [f"-I{project}"])
    keys += [key(SOURCE, {"A": 1}, folder), key(SOURCE, options=[*folder, "-cl-mad-enable"])]
    here = Origin.of(queue.device)
    for change in ({"driver": "next"}, {"device": "other"}):
        monkeypatch.setattr(Origin, "of", lambda _, change=change: replace(here, **change))
        keys.append(key(SOURCE, options=folder))
    assert len(set(keys)) == len(keys)


def test_damaged_stale_and_newer_entries_fall_back_to_source(queue, cache, project):
    path = cache.build(queue, project / "put.cl").path
    good = json.loads(path.read_text())
    junk = {
        "key": good["key"],
        "kernels": good["kernels"],
        "binary": base64.b64encode(b"junk" * 99).decode(),
    }
    for content, outcome in [
        (path.read_text()[:500], "damaged"),
        (json.dumps(good | junk), "damaged"),
        (json.dumps(good | {"kernels": 3}), "damaged"),
        (json.dumps(good | junk | {"sha256": program_cache._digest(junk)}), "stale"),
    ]:
        path.write_text(content)
        assert result(queue, cache.build(queue, project / "put.cl")) == (outcome, 11)
        assert cache.build(queue, project / "put.cl").outcome == "hit"
    path.write_text(newer := json.dumps(good | {"version": 99}))
    assert result(queue, cache.build(queue, project / "put.cl")) == ("miss", 11)
    assert path.read_text() == newer


def test_a_cache_that_cannot_be_written_only_warns(queue, project):
    with pytest.warns(ClawkitWarning, match="not cached"):
        built = ProgramCache(project / "put.cl" / "cache").build(queue, project / "put.cl")
    assert result(queue, built) == ("miss", 11)


def test_old_entries_go_and_other_files_stay(queue, project):
    old = project / f"{'0' * 40}.program.json"
    old.write_text("x" * 100)
    built = ProgramCache(project, max_bytes=50).build(queue, project / "put.cl")
    assert built.path.exists() and (project / "inner.h").exists() and not old.exists()


def test_a_header_named_by_a_macro_is_never_cached():
    assert not prepare('#define H "a.h"\n#include H\n').tracked
    assert prepare("// #include H\n").tracked
