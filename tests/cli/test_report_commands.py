import json
import os
import subprocess

import pytest

from clawkit import paths
from clawkit.devices.reports.catalogue import load_catalogue
from clawkit.measure.hardware.fingerprint import fingerprint

CLINFO = paths.DATA / "captures" / "nvidia-h100-clinfo.txt"
CLPEAK = paths.DATA / "captures" / "nvidia-h100-clpeak.log"


def test_clinfo_reads_a_file_a_pipe_and_a_dash(cli):
    from_file = cli("clinfo", CLINFO, "--json").stdout
    assert cli("clinfo", "--json", input=CLINFO.read_text()).stdout == from_file
    assert cli("clinfo", "-", "--json", input=CLINFO.read_text()).stdout == from_file
    gpu = json.loads(from_file)["devices"][1]
    assert (gpu["compute_units"], gpu["board_name"]) == (132, None)
    assert gpu["catalogue"]["gb_per_s"] == 3049.54


def test_clinfo_explains_and_places(cli):
    text = " ".join(cli("clinfo", CLINFO).stdout.split())
    assert "Largest buffer 19.79 GiB" in text
    assert "the catalogue's NVIDIA H100 80GB HBM3, measured by clpeak" in text


def test_clinfo_describes_this_machine_without_the_clinfo_program(cli, queue):
    result = cli("clinfo", "--json", env={"PATH": ""}, stdin=subprocess.DEVNULL)
    assert queue.device.name.strip() in [d["name"] for d in json.loads(result.stdout)["devices"]]


@pytest.mark.full
def test_clinfo_does_not_wait_for_ever_on_an_idle_pipe(cli):
    reading, writing = os.pipe()
    result = cli("clinfo", stdin=reading, timeout=120)
    os.close(reading), os.close(writing)
    assert result.returncode == 0 and result.stdout.startswith("This machine")


def test_clinfo_tells_no_platforms_from_no_report(cli):
    empty = cli("clinfo", "--json", input="Number of platforms    0\n")
    assert (empty.returncode, json.loads(empty.stdout)) == (0, {"devices": []})
    refused = cli("clinfo", CLPEAK, "--json")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "not a clinfo report" in refused.stderr


def test_roofline_from_a_log(cli, tmp_path):
    result = cli("roofline", "--clpeak", CLPEAK, "--json", "--out", tmp_path / "roof.png")
    roofs = json.loads(result.stdout)
    assert (roofs["gb_per_s"], roofs["gflop_per_s"]) == (3049.54, 64496.82)
    assert (tmp_path / "roof.png").read_bytes().startswith(b"\x89PNG")
    assert cli("roofline", "--clpeak", CLINFO).returncode == 2


def test_roofline_measured(cli):
    roofs = json.loads(cli("roofline", "--json").stdout)
    assert roofs["source"] == "measured" and 0 < roofs["copy_gb_per_s"] <= roofs["gb_per_s"]
    assert roofs["ridge_flop_per_byte"] == roofs["gflop_per_s"] / roofs["gb_per_s"]


def test_a_fingerprint_is_a_valid_row(queue, tmp_path):
    entry = fingerprint(queue)
    (tmp_path / "one.yaml").write_text("version: 1\ndevices:\n" + entry.to_yaml())
    assert load_catalogue(tmp_path / "one.yaml") == (entry,)
    assert entry.compute_units == queue.device.max_compute_units
