import base64
import json
from dataclasses import replace

import numpy as np
import pytest

from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitWarning
from clawkit.lessons.programs_and_kernels.build_times import time_builds
from clawkit.runtime.buffers import allocate, from_device
from clawkit.runtime.building import binaries
from clawkit.runtime.building.arguments import ArgumentError
from clawkit.runtime.building.binaries import ProgramCache
from clawkit.runtime.building.compiling import build_log, compile_source, link
from clawkit.runtime.building.programs import BuildError, prepare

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
        return binaries._key(prepare(*arguments, **options), queue.device)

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
        (json.dumps(good | junk | {"sha256": binaries._digest(junk)}), "stale"),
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


def test_the_log_points_at_the_line_of_the_header_or_the_source(queue, project):
    (project / "inner.h").write_text("#define VALUE 1\n\nint f(void) { return missing; }\n")
    log = build_log(queue, SOURCE + "int g(void) { return absent; }", options=["-I", str(project)])
    assert "inner.h:3: error" in log and "   3 | int f(void) { return missing; }" in log
    assert "source:3: error" in log and f"\n     | {' ' * 21}^" in log


def test_compile_and_link(queue):
    main = '#include "f.h"\nkernel void put(global int *x) { *x = twice(4); }'
    caller = compile_source(queue, main, headers={"f.h": "int twice(int x);"})
    library = compile_source(queue, "int twice(int x) { return 2 * x; }")
    out = allocate(queue, 4)
    link(queue, [caller, library]).put(queue, (1,), None, out)
    assert from_device(queue, out, 1, np.int32)[0] == 8
    with pytest.raises(BuildError, match="twice is called and never defined"):
        link(queue, [caller])
    with pytest.raises(BuildError, match="twice is defined 2 times"):
        link(queue, [caller, library, library])


@pytest.mark.full
def test_build_times_cover_all_three_ways(queue):
    sweep = time_builds(queue, "programs_and_kernels/gain.cl")
    assert [point.x for point in sweep.points] == ["cold", "driver's cache", "binary cache"]
