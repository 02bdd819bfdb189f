from datetime import UTC, datetime

import pytest

from clawkit.devices.origin import Origin
from clawkit.devices.reports.clinfo import parse_clinfo, recorded_clinfo
from clawkit.devices.reports.device_report import DeviceReport
from clawkit.errors import ClawkitError
from clawkit.lessons.reading_clinfo.figures import device_diagram, paste_box
from clawkit.lessons.roofline.figures import catalogue_figure
from clawkit.measure.hardware.roofline import Roofs
from clawkit.measure.timing import Timing
from clawkit.view.figures.roofline import roofline_figure
from clawkit.view.style import to_png

ORIGIN = Origin("Card $1$", "gpu", "P", "1", "2026-01-01")
ROOFS = Roofs(ORIGIN, 100.0, 1000.0)


def test_the_paste_box_adds_keeps_and_explains():
    box = paste_box(DeviceReport(name="Mine"))
    box.text.value = recorded_clinfo()
    assert len(box.devices) == 3 and "19.79 GiB" in box.result.value
    box.keep.click()
    box.text.value = "Platform #0: P\n `-- Device #0: <img src=x>"
    assert len(box.devices) == 4 and "&lt;img src=x&gt;" in box.result.value
    box.text.value = "hello"
    assert len(box.devices) == 3 and "not a clinfo report" in box.result.value
    box.reset.click()
    assert [device.name for device in box.devices] == ["Mine"]
    assert "not a clinfo" not in box.result.value


def test_an_uploaded_report_is_read_as_a_pasted_one_and_a_known_device_is_named():
    box = paste_box(parse_clinfo(recorded_clinfo())[1])
    content = memoryview(recorded_clinfo().encode("utf-16"))
    file = {"name": "a.txt", "type": "", "size": len(content), "last_modified": datetime.now(UTC)}
    box.upload.value = [file | {"content": content}]
    assert len(box.devices) == 2 and "HBM3 is in the table already" in box.result.value


def test_the_table_says_why_a_published_peak_may_be_twice_the_paper_one():
    card = DeviceReport(name="gfx1100", vendor="AMD", type="GPU", compute_units=48, clock_mhz=2500)
    assert "may be double" in paste_box(card).result.value


def test_a_diagram_shows_what_the_report_has():
    figure = device_diagram(DeviceReport(), parse_clinfo(recorded_clinfo())[1])
    bare, h100 = (" ".join(text.get_text() for text in axes.texts) for axes in figure.axes)
    assert "largest buffer: ?" in bare and "132 of 132" in h100


def test_kernels_are_drawn_where_they_belong():
    kernels = {
        "slow": Timing(ORIGIN, (1.0,), bytes_moved=25e9, flops=50e9),
        "dense": Timing(ORIGIN, (1.0,), bytes_moved=9e9, flops=900e9),
    }
    figure = roofline_figure(ROOFS, kernels, ROOFS, kernels, path=True)
    dots = {line.get_label(): tuple(line.get_xydata()[0]) for line in figure.axes[0].lines}
    assert dots["1  slow: 25% of the roof"] == (2, 50)
    assert dots["2  dense: 90% of the roof"] == (100, 900)
    assert figure.axes[1].get_title().startswith("Recorded") and to_png(figure)
    with pytest.raises(ClawkitError, match="'copy' has no place"):
        roofline_figure(ROOFS, {"copy": Timing(ORIGIN, (1.0,), bytes_moved=1)})


def test_the_catalogue_figure_places_measured_known_and_unknown_devices():
    cpu, h100 = parse_clinfo(recorded_clinfo())
    axes = catalogue_figure(ROOFS, h100, cpu, DeviceReport(name="X")).axes[0]
    lines = {line.get_label(): line for line in axes.lines}
    assert tuple(lines[h100.name].get_xydata()[0]) == (3049.54, 64496.82)
    assert any(label.endswith("on paper") for label in lines) and "X: too little is known" in lines
