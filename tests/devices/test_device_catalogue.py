import re
from collections import Counter

import pytest

from clawkit import paths
from clawkit.devices.reports.catalogue import find_entry, load_catalogue, place, place_report
from clawkit.devices.reports.clinfo import read_clinfo
from clawkit.devices.reports.clpeak import read_clpeak
from clawkit.devices.reports.device_report import DeviceReport
from clawkit.errors import ClawkitError

CAPTURES = paths.DATA / "captures"


def test_it_holds_many_distinct_devices_of_every_vendor():
    entries = load_catalogue()
    assert len({entry.name for entry in entries}) == len(entries) >= 150
    vendors = Counter(entry.vendor for entry in entries)
    assert all(
        vendors[name] >= 4 for name in ("NVIDIA", "AMD", "Intel", "Apple", "Arm", "Qualcomm")
    )


def test_at_least_155_devices_have_a_driver_compute_units_and_both_rates():
    complete = [
        entry
        for entry in load_catalogue()
        if entry.driver and entry.compute_units and entry.gb_per_s and entry.gflop_per_s
    ]
    assert len({entry.name for entry in complete}) >= 155
    assert sum(entry.basis != "datasheet" for entry in complete) >= 145
    assert {entry.vendor for entry in complete} >= {"NVIDIA", "AMD", "Intel", "Apple", "Arm"}


def test_no_run_is_listed_under_two_names():
    runs = [
        (e.source, e.gb_per_s, e.gflop_per_s) for e in load_catalogue() if e.basis != "datasheet"
    ]
    assert len(set(runs)) == len(runs)


def test_every_value_has_a_source():
    for entry in load_catalogue():
        assert re.match("https://|this project|clawkit", entry.source), entry
        assert entry.kind in ("gpu", "cpu", "accelerator")
        assert entry.driver or entry.basis == "datasheet"
        if entry.basis != "clawkit":
            limits = entry.max_work_group_size or entry.cache_line_bytes or entry.local_mem_banks
            borrowed_driver = entry.basis == "datasheet" and entry.driver
            assert bool(limits or borrowed_driver) == bool(entry.limits_source), entry
            for pci_id in entry.pci_ids or ():
                assert re.fullmatch("[0-9a-f]{4}:[0-9a-f]{4}", pci_id)
                assert entry.pci_source or pci_id[5:] in entry.reported_name


def test_the_h100_entry_is_what_its_captures_say():
    report = read_clinfo(CAPTURES / "nvidia-h100-clinfo.txt")[1]
    (log,) = read_clpeak(CAPTURES / "nvidia-h100-clpeak.log")
    entry = find_entry(report)
    assert (entry.gb_per_s, entry.gflop_per_s) == (log.gb_per_s, log.gflop_per_s)
    assert entry.max_work_group_size == report.max_work_group_size


@pytest.mark.parametrize(
    ("report", "name"),
    [
        (DeviceReport(name="GeForce RTX 2080 Ti"), "NVIDIA GeForce RTX 2080 Ti"),
        (DeviceReport(name="NVIDIA GeForce RTX 4070 Laptop GPU"), "NVIDIA GeForce RTX 4070M"),
        (DeviceReport(name="gfx906", board_name="AMD Radeon VII"), "AMD Radeon VII"),
        (DeviceReport(name="Intel(R) Arc(TM) A770 Graphics"), "Intel Arc A770"),
        (DeviceReport(name="NVIDIA A100 80GB PCIe", compute_units=108), "NVIDIA A100 PCIe 80GB"),
        (DeviceReport(name="gfx906", compute_units=60), None),  # Three boards share this chip.
        (DeviceReport(name="Apple M1 Pro", compute_units=14), None),
        (DeviceReport(name="AMD EPYC 7763 64-Core Processor", compute_units=4), None),
        (DeviceReport(name="Intel(R) Graphics"), None),
        (DeviceReport(), None),
    ],
)
def test_finding_a_model(report, name):
    assert getattr(find_entry(report), "name", None) == name


def test_a_placement_says_which_benchmark_measured_the_model():
    assert "measured by OpenCL-Benchmark" in str(place_report(DeviceReport(name="NVIDIA L40")))


def test_placing():
    total = len(load_catalogue())
    assert (place(1e9, 1e9).slower_compute, place(1e-9, 1e-9).slower_memory) == (total, 0)
    assert place(64000, 3000).neighbours[0] == "NVIDIA H100 80GB HBM3"
    cpu = DeviceReport(name="?", type="CPU", compute_units=4, clock_mhz=3000, native_float_width=8)
    assert (place_report(cpu).gflop_per_s, place_report(cpu).gb_per_s) == (384, None)
    assert "estimated" in str(place_report(cpu))
    assert place_report(DeviceReport(name="?")) is None


def test_an_entry_prints_as_a_row_and_a_bad_row_is_named(tmp_path):
    entry = next(entry for entry in load_catalogue() if entry.pci_ids)
    (tmp_path / "good.yaml").write_text("version: 1\ndevices:\n" + entry.to_yaml())
    assert load_catalogue(tmp_path / "good.yaml") == (entry,)
    (tmp_path / "bad.yaml").write_text("version: 1\ndevices:\n- name: Sourceless\n")
    with pytest.raises(ClawkitError, match="Sourceless"):
        load_catalogue(tmp_path / "bad.yaml")
