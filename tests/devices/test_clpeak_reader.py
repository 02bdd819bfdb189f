import json

import pytest

from clawkit import paths
from clawkit.devices.reports.clpeak import PeakResult, choose_result, parse_clpeak
from clawkit.errors import ClawkitError

LOG = (paths.DATA / "captures" / "nvidia-h100-clpeak.log").read_text()
H100 = PeakResult(
    "NVIDIA H100 80GB HBM3", "NVIDIA CUDA", "OpenCL", "580.178.04 (Linux x64)",
    132, 1980, 3049.54, 64496.82,
)  # fmt: skip
SMALL = PeakResult("Card", "P", "OpenCL", "1.0", 4, 900, 20.5, 300.0)


def run_xml(backend, platform, gflops):
    return f"""<run backend="{backend}" platform="{platform}" device="Card" driver="1.0">
      <prop name="Compute units" value="4"/><prop name="Clock frequency" value="900 MHz"/>
      <test name="single_precision_compute" unit="gflops">
        <metric name="float">{gflops}</metric><metric name="float2" status="unsupported"/></test>
      <test name="global_memory_bandwidth" unit="gbps"><metric name="float4">20.5</metric></test>
      <test name="local_memory_bandwidth" unit="gbps"><metric name="float">999</metric></test>
    </run>"""


@pytest.mark.parametrize(
    "content",
    [
        LOG,
        LOG.replace("\n", "\r\n").encode("utf-16"),
        f"$ clpeak\n64 warnings generated.\n```\n{LOG}```",
        LOG.replace("3049.54", "3049,54").replace("64496.82", "64,496.82"),
    ],
)
def test_text_log(content):
    assert parse_clpeak(content) == [H100]


def test_first_xml_format():
    text = """<?xml version="1.0"?><clpeak os="Linux"><platform name="P">
      <device name="Card" driver_version="1.0" compute_units="4" clock_frequency="900"
              clock_frequency_unit="MHz">
        <global_memory_bandwidth unit="gbps"><float>9</float><float2>20.5</float2>
        </global_memory_bandwidth>
        <single_precision_compute unit="gflops"><float>300</float></single_precision_compute>
      </device></platform></clpeak>"""
    assert parse_clpeak(text) == [SMALL]


def test_second_xml_format_prefers_native_opencl_even_when_cut_short():
    runs = (
        run_xml("CUDA", "CUDA", 500) + run_xml("OpenCL", "clvk", 400) + run_xml("OpenCL", "P", 300)
    )
    results = parse_clpeak(f'<clpeak format_version="2">{runs}<run backe')
    assert choose_result(results) == SMALL
    assert choose_result(results, "cuda").gflop_per_s == 500
    with pytest.raises(ClawkitError, match=r"no device 'zzz'(?s:.*)Card \[clvk\]"):
        choose_result(results, "zzz")


def test_json():
    card = {"backend": "OpenCL", "platform": "P", "device": "Card", "driver": "1.0"}
    props = [{"k": "Compute units", "v": "4"}, {"k": "Clock frequency", "v": "900 MHz"}]
    entries = [
        card | {"test": "global_memory_bandwidth", "metric": "float", "value": 20.5},
        card | {"test": "single_precision_compute", "metric": "float4", "value": 300},
        card | {"test": "single_precision_compute", "metric": "float8", "status": "error"},
    ]
    text = json.dumps({"devices": [card | {"props": props}], "entries": entries})
    assert parse_clpeak(text) == [SMALL]
    with pytest.raises(ClawkitError, match="not a whole clpeak JSON"):
        parse_clpeak(text[:-9])


def test_log_with_back_ends_and_failed_tests():
    results = parse_clpeak("""\
Backend: Vulkan
  Device 0: Card
    Single-precision compute (TFLOPS)
      float    : 0.50
Backend: OpenCL
  Platform 0: P
    Device 0: Card
      Driver version   : 1.0
      Compute units    : 4
      Clock frequency  : 900 MHz
    Global memory bandwidth (GBPS)
      float   : clEnqueueNDRangeKernel (-54)
      float2  : inf
      float4  : 20.50
    Image memory bandwidth (GBPS)
      float4  : 99.00
    Single-precision compute (GFLOPS)
      float   : 300.00
      half    : 600.00
""")
    assert results == [PeakResult("Card", backend="Vulkan", gflop_per_s=500), SMALL]


@pytest.mark.parametrize(
    ("heading", "field"),
    [
        ("=== {} backend ===", "backend"),
        ("Platform: {}", "platform"),
        ("Driver version : {}", "driver"),
    ],
)
def test_runs_stay_apart_when_their_device_lines_are_trimmed(heading, field):
    runs = [("A", 9100.0, 210.0), ("B", 5200.0, 360.0)]
    log = "".join(
        f"{heading.format(name)}\nSingle-precision compute (GFLOPS)\n float : {flops:.2f}\n"
        f"Global memory bandwidth (GBPS)\n float : {rate:.2f}\n"
        for name, flops, rate in runs
    )
    assert [(getattr(r, field), r.gflop_per_s, r.gb_per_s) for r in parse_clpeak(log)] == runs


def test_a_second_back_end_does_not_complete_the_first():
    log = LOG[: LOG.index("Single-precision")] + "\nBackend: CUDA\n" + LOG[LOG.index("Single-pr") :]
    first, second = parse_clpeak(log)
    assert (first.gflop_per_s, second.gb_per_s, second.backend) == (None, None, "CUDA")


def test_the_fastest_model_is_chosen_and_its_first_card():
    slow = LOG.replace("H100", "Slow").replace(": 6", ": 1")
    twin = LOG.replace("64496.82", "64999.00")
    assert choose_result(parse_clpeak(slow + LOG + twin)) == H100


def test_a_log_cut_short_names_what_is_missing():
    results = parse_clpeak(LOG[: LOG.index("64496.82") + 3])
    assert results[0].gflop_per_s is None
    with pytest.raises(ClawkitError, match="no single-precision compute for NVIDIA H100"):
        choose_result(results)


@pytest.mark.parametrize("text", ["", "Device: x\nhello", "<clpeak><", b"\xff\x00\x13"])
def test_other_text_is_refused(text):
    with pytest.raises(ClawkitError, match="no clpeak result"):
        parse_clpeak(text)
