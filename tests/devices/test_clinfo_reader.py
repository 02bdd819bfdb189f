import json
import re
import shutil
import subprocess
import textwrap
from contextlib import suppress
from dataclasses import asdict, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawkit import paths
from clawkit.devices.reports.clinfo import parse_clinfo, parse_with_notes, read_clinfo, report_of
from clawkit.devices.reports.device_report import DeviceReport
from clawkit.devices.reports.peak import estimate_peak
from clawkit.errors import ClawkitError, ClawkitWarning

CAPTURES = paths.DATA / "captures"
FORMATS = {
    name: (CAPTURES / f"nvidia-h100-clinfo{suffix}").read_text()
    for name, suffix in {"human": ".txt", "raw": "-raw.txt", "json": ".json"}.items()
}
HUMAN = FORMATS["human"]
H100 = ("NVIDIA CUDA", "NVIDIA H100 80GB HBM3", "GPU", 132, 1024, 85017493504, 49152)
AMD_FORMAT = """\
Number of platforms:\t\t\t\t 1
  Platform Version:\t\t\t\t OpenCL 2.1 Example
  Platform Name:\t\t\t\t Example Platform

  Platform Name:\t\t\t\t Example Platform
Number of devices:\t\t\t\t 2
  Device Type:\t\t\t\t\t CL_DEVICE_TYPE_GPU
  Vendor ID:\t\t\t\t\t 1002h
  Board name:\t\t\t\t\t Example Board
  Max compute units:\t\t\t\t 30
    Max work items[0]:\t\t\t\t 1024
    Max work items[1]:\t\t\t\t 512
    Max work items[2]:\t\t\t\t 64
  Max work group size:\t\t\t\t 256
  Max clock frequency:\t\t\t\t 2000Mhz
  Global memory size:\t\t\t\t 8589934592
  Local memory size:\t\t\t\t 65536
  Name:\t\t\t\t\t\t gfx1031
  Vendor:\t\t\t\t\t Advanced Micro Devices, Inc.

  Device Type:\t\t\t\t\t CL_DEVICE_TYPE_CPU
  Board name:\t\t\t\t\t
  Max compute units:\t\t\t\t 4
  Name:\t\t\t\t\t\t Example CPU
"""
ROCMINFO = """\
HSA Agents
Agent 1
  Name:                    gfx000
  Vendor Name:             AMD
  Device Type:             GPU
  Compute Unit:            96
"""


def core(d):
    sizes = (d.max_work_group_size, d.global_mem_bytes, d.local_mem_bytes)
    return (d.platform, d.name, d.type, d.compute_units, *sizes)


def devices(content):
    return parse_with_notes(content)[0]


def each_line(margin):
    return lambda text: "".join(margin + line for line in text.splitlines(keepends=True))


def test_the_three_formats_of_one_machine_agree():
    human, raw, as_json = map(devices, FORMATS.values())
    assert human == raw == as_json
    cpu, gpu = human
    assert (cpu.platform, cpu.type) == ("Portable Computing Language", "CPU")
    assert core(gpu) == H100
    assert (gpu.max_work_item_sizes, gpu.compute_capability) == ((1024, 1024, 64), "9.0")
    assert (gpu.vendor_id, gpu.base_align_bits, gpu.out_of_order) == (0x10DE, 4096, True)
    assert gpu.offers("cl_khr_fp64") and gpu.offers("cl_khr_fp16") is False


DISGUISES = {
    "prompt and fence": lambda t: f"Here it is:\n```console\nme@box:~$ clinfo\n{t}\n```\nthanks",
    "warnings": lambda t: f'libfoo: warning: cannot open "x" [2]\n{t}\nSegmentation fault\n',
    "crlf": lambda t: t.replace("\n", "\r\n"),
    "cr cr lf": lambda t: t.replace("\n", "\r\r\n"),
    "cr": lambda t: t.replace("\n", "\r"),
    "powershell": lambda t: t.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda t: t.encode("utf-16-le"),
    "utf-16 big-endian": lambda t: t.encode("utf-16-be"),
    "utf-16 cut in a character": lambda t: (t + "\nx").encode("utf-16")[:-1],
    "utf-8 with a mark": lambda t: t.encode("utf-8-sig"),
    "ansi code page": lambda t: f"Gerät\n{t}".encode("cp1252"),
    "colours": each_line("\x1b[0;32m"),
    "quoted": each_line("> "),
    "indented": each_line("    "),
    "ci log": each_line("2026-01-02T03:04:05.678Z "),
    "docker build": each_line("#8 0.412 "),
    "docker compose": each_line("gpu-1  | "),
    "no-break spaces": lambda t: t.replace("  ", "\u00a0 "),
    "spaces collapsed": lambda t: re.sub(" +", " ", t).replace("\n ", "\n"),
    "web page": lambda t: "<pre>" + t.replace("<", "&lt;").replace("  ", "&nbsp; ") + "</pre>",
}


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize("name", FORMATS)
def test_how_a_report_was_carried_does_not_matter(name, disguise):
    assert devices(DISGUISES[disguise](FORMATS[name])) == devices(FORMATS[name])


def test_a_report_joined_into_one_line():
    assert [core(d) for d in devices(" ".join(HUMAN.split()))] == list(map(core, devices(HUMAN)))


def test_json_pretty_sorted_or_wrapped_by_a_console():
    text = FORMATS["json"]
    wrapped = "\n".join(text[i : i + 1000] for i in range(0, len(text), 1000))
    assert devices(json.dumps(json.loads(text), indent=2, sort_keys=True)) == devices(text)
    assert core(devices(wrapped)[1]) == H100


@pytest.mark.parametrize("name", [*FORMATS, "amd"])
@given(share=st.floats(0.1, 1))
def test_a_cut_report_never_gives_a_wrong_number(name, share):
    text = FORMATS.get(name, AMD_FORMAT)
    whole = devices(text)
    cut = devices(text[: int(share * len(text))])
    assert len(cut) <= len(whole)
    for part, full in zip(cut, whole, strict=False):
        for key, value in asdict(part).items():
            if isinstance(value, str) and key != "type":
                assert getattr(full, key).startswith(value)
            else:
                assert value in (None, getattr(full, key)), key


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(("value", "key"), [("132", "compute_units"), ("49152", "local_mem_bytes")])
def test_a_number_cut_in_the_middle_is_unknown(name, value, key):
    text = FORMATS[name]
    end = re.search(rf"(?i)(units|local.mem(ory)?.size)\W+{value}", text).end()
    assert getattr(devices(text[: end - 1])[1], key) is None
    assert getattr(devices(text[: end + 3])[1], key) == int(value)


def test_a_json_list_that_is_cut_is_unknown():
    text = FORMATS["json"]
    end = re.search(r"1024,\s*1024,", text).end()
    assert devices(text[:end])[1].max_work_item_sizes is None


def test_amd_format():
    gpu, cpu = devices(AMD_FORMAT)
    assert core(gpu) == ("Example Platform", "gfx1031", "GPU", 30, 256, 2**33, 65536)
    assert (gpu.title, gpu.vendor_id) == ("Example Board (gfx1031)", 0x1002)
    assert gpu.max_work_item_sizes == (1024, 512, 64)
    assert (cpu.name, cpu.board_name, cpu.type, cpu.local_mem_bytes) == (
        "Example CPU", None, "CPU", None
    )  # fmt: skip


def test_amd_format_cut_before_the_name_does_not_borrow_one_from_rocminfo():
    cut = AMD_FORMAT[: AMD_FORMAT.index("  Name:")]
    with pytest.warns(ClawkitWarning, match="announces 2 devices and shows 1"):
        (gpu,) = parse_clinfo(cut + ROCMINFO)
    assert (gpu.name, gpu.board_name, gpu.compute_units) == (None, "Example Board", 30)


def test_vendor_lines_do_not_replace_the_standard_ones():
    (gpu,) = devices("""\
  Device Name                                     gfx0
  Device Type                                     Default, GPU
  Device PCI-e ID (AMD)                           0x744c
  Max compute units                               <printDeviceInfo:3: get it : error -30>
  Max work group size (AMD)                       1024
  Max work group size                             256
  Local memory size per CU (AMD)                  131072 (128KiB)
  Local memory size                               65536 (64KiB)
  Local memory banks (AMD)                        32
""")
    assert core(gpu) == (None, "gfx0", "GPU", None, 256, None, 65536)
    assert (gpu.pci_device_id, gpu.local_mem_banks) == (0x744C, 32)


@pytest.mark.parametrize(
    "text",
    [
        "$ clinfo -l\nPlatform #0: Empty\nPlatform #1: P\n +-- Device #0: A\n `-- Device #1: A",
        "0: Empty\n1: P\n1.0: A\n1.1: A\n",
        '{"platforms": [{"CL_PLATFORM_NAME": "Empty"}, {"CL_PLATFORM_NAME": "P"}], "devices": [{},'
        '{"online": [{0.0: A\n}, {"CL_DEVICE_NAME": "A"}], "offline": [{"CL_DEVICE_NAME": "B"}]}]}',
    ],
)
def test_lists_keep_identical_cards_and_skip_empty_platforms(text):
    assert devices(text) == [DeviceReport("P", "A")] * 2


def test_a_list_pasted_with_the_full_report_adds_nothing():
    listed = "Platform #1: NVIDIA CUDA\n `-- Device #0: NVIDIA H100 80GB HBM3\n"
    assert devices(listed + HUMAN) == devices(HUMAN)
    assert devices(HUMAN + HUMAN) == 2 * devices(HUMAN)


def test_a_report_thinned_by_grep():
    thinned = "".join(re.findall(r".*(?:Device Name|compute units).*\n", HUMAN))
    assert [d.compute_units for d in devices(thinned)] == [d.compute_units for d in devices(HUMAN)]


def test_a_paste_that_starts_at_a_device_and_lost_its_first_indent():
    text = HUMAN[HUMAN.index("Device Name") :]
    assert [d.name for d in devices(text)] == [d.name for d in devices(HUMAN)]


def test_warnings_among_the_closing_repeats_add_no_device():
    noisy = re.sub(r"(clCreateContextFromType.*\n)", r"\1MESA: warning: no\n", HUMAN)
    assert devices(re.sub("(?m)^ +", "", noisy)) == devices(HUMAN)


def test_the_opening_list_of_platforms_does_not_claim_a_device():
    text = "  Platform Name   A\n  Platform Name   B\n...\n  Device Name           X\n"
    assert devices(text) == [DeviceReport(None, "X")]


@pytest.mark.parametrize(
    "text",
    [
        "Number of platforms                               0\n\nICD loader properties\n",
        "Number of platforms 0",
        "#PLATFORMS                                        0\n",
        "{ platforms: [] }\n",
        "ERROR: clGetPlatformIDs(-1001)\n",
    ],
)
def test_zero_platforms_is_an_empty_list(text):
    assert parse_clinfo(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "",
        "bash: clinfo: command not found\n",
        "Device Name is the field that I cannot find.\nNumber of platforms is another.\n",
        "Device Name: DESKTOP-1\nDevice ID: 1234\n",
        '{"platforms": ["linux"], "devices": [{"name": "x"}]}',
        "clGetDeviceInfo(d, CL_DEVICE_NAME, 64, name, 0);\n  CL_DEVICE_NAME, sizeof(name),\n",
        "1: first\n2: second\n",
        ROCMINFO,
        textwrap.dedent((CAPTURES / "nvidia-h100-clpeak.log").read_text()),
        bytes(range(256)) * 9,
    ],
)
def test_other_text_is_refused(text):
    with pytest.raises(ClawkitError, match="is empty|not a clinfo report"):
        parse_clinfo(text)


@given(
    st.lists(st.sampled_from([*HUMAN.split("\n")[228:300], *'{}[]":,', '"devices":[']) | st.text())
)
def test_any_text_is_read_or_refused(pieces):
    with suppress(ClawkitError):
        assert all(isinstance(d, DeviceReport) for d in devices("\n".join(pieces)))


def test_missing_and_oversized_files(tmp_path):
    with pytest.raises(ClawkitError, match="Cannot read"):
        read_clinfo(tmp_path / "absent.txt")
    (tmp_path / "big").write_bytes(b" " * (8 * 2**20 + 1))
    with pytest.raises(ClawkitError, match="over 8 MiB"):
        read_clinfo(tmp_path / "big")


def test_the_driver_gives_what_clinfo_prints(queue):
    ours = report_of(queue.device)
    assert (ours.name, ours.compute_units) == (
        queue.device.name.strip(), queue.device.max_compute_units
    )  # fmt: skip
    if not shutil.which("clinfo"):
        pytest.skip("clinfo is not installed")
    printed = devices(subprocess.run(["clinfo"], capture_output=True).stdout)
    # PoCL derives the memory size from what is free at the moment.
    assert core(replace(ours, global_mem_bytes=0)) in [
        core(replace(d, global_mem_bytes=0)) for d in printed
    ]


def test_peak_estimates():
    assert estimate_peak(devices(HUMAN)[1]).gflop_per_s == pytest.approx(66908, abs=1)
    gpu, cpu = devices(AMD_FORMAT)
    assert estimate_peak(gpu).gflop_per_s == 30 * 128 * 2 * 2
    assert estimate_peak(replace(gpu, name="gfx906")).lanes == 64
    assert estimate_peak(replace(cpu, clock_mhz=3000, native_float_width=8)).gflop_per_s == 384
    for unknown in ({"clock_mhz": 5}, {"name": None}, {"vendor": "Other", "name": "X"}):
        assert estimate_peak(replace(gpu, **unknown)) is None
