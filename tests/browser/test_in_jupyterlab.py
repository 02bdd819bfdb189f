"""One server and one browser for all of it, so each test walks through several steps."""

import re

import nbformat
import pytest

from clawkit import paths

pytest.importorskip("playwright")

from playwright.sync_api import expect

from tests.browser.lab_driver import running_lab

WIDGETS = [
    "%load_ext clawkit\nimport clawkit as ck\nqueue = ck.make_queue()\nprecious = 'still here'",
    "guess = ck.predict('less', 'more')\nguess",
    "guess.reveal('more')",
    "from clawkit.lessons.work_groups.figures import ndrange_figure\n"
    "ck.knobs(lambda width: ndrange_figure((5, 2), (width, 1)), width=[1, 2, 4])",
    "ck.device_picker()",
    "from clawkit.devices.reports.clinfo import report_of\n"
    "from clawkit.lessons.reading_clinfo.figures import paste_box\n"
    "paste_box(report_of(queue.device))",
    "from clawkit.lessons.portability.figures import listing_tabs\n"
    "listing_tabs({'one': 'first', 'two': 'second'})",
    "from clawkit.lessons.numpy_to_kernel.live_flow import live_flow\n"
    "live_flow(queue, first_steps=10)",
    "ck.exercise('saxpy')",
    "%%exercise saxpy\nkernel void saxpy(",
    "print(precious)",
]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("lab")) as running:
        yield running


def answer(name):
    return (
        "%%exercise saxpy\n"
        + (paths.KERNELS / "work_groups" / "exercises" / "saxpy" / name).read_text()
    )


def test_lesson_03_measures_when_the_slider_moves(lab):
    lab.open("03_work_groups.ipynb")
    lab.run_all()
    expect(lab.output("%%exercise group_sum")).to_contain_text("Not started")

    explorer = lab.output("explorer = ck.explore(")
    status, picture = explorer.locator(".clawkit-status"), explorer.locator("img")
    expect(status).to_contain_text("It matches the expected result")
    count, before = int(re.match(r"#(\d+)", status.inner_text())[1]), picture.get_attribute("src")
    slider = explorer.locator(".widget-slider")
    lab.drag(slider, 1.0, steps=8)
    size = slider.locator(".widget-readout").inner_text()
    expect(status).to_contain_text(re.compile(rf"groups of {size}: [\d.]+ .?s ± .* It matches"))
    assert int(re.match(r"#(\d+)", status.inner_text())[1]) > count
    expect(picture).not_to_have_attribute("src", before)

    explorer.get_by_role("button", name="Sweep").click()
    expect(status).to_contain_text(re.compile(rf"#(\d\d+), groups of {size}:"))
    expect(explorer.get_by_role("button", name="Sweep")).to_be_visible()


def test_each_kind_of_widget_answers(lab):
    notebook = nbformat.read(lab.folder / "03_work_groups.ipynb", 4)
    notebook.cells = [nbformat.v4.new_code_cell(source) for source in WIDGETS]
    nbformat.write(notebook, lab.folder / "widgets.ipynb")
    lab.open("widgets.ipynb")
    lab.run_all()

    more = lab.output("ck.predict").get_by_role("button", name="more")
    more.click()
    expect(more).to_have_class(re.compile("mod-active"))
    lab.run("guess.reveal")
    expect(lab.output("guess.reveal")).to_contain_text("as you predicted")

    knobs = lab.output("ck.knobs")
    before = knobs.locator("img").get_attribute("src")
    lab.drag(knobs.locator(".widget-slider"), 1.0)
    expect(knobs.locator("img")).not_to_have_attribute("src", before)

    picker = lab.output("device_picker")
    picker.get_by_role("radio").nth(1).check()
    expect(picker).to_contain_text("Saved.")

    paste = lab.output("paste_box")
    paste.locator("textarea").fill("Platform #0: Pasted\n `-- Device #0: A pasted card\n")
    expect(paste.locator("table")).to_contain_text("A pasted card")

    tabs = lab.output("listing_tabs")
    tabs.get_by_role("tab", name="two").click()
    expect(tabs.get_by_text("second")).to_be_visible()

    flow = lab.output("live_flow")
    before = flow.locator("img").get_attribute("src")
    flow.get_by_role("button", name="Play").click()
    expect(flow.locator("img")).not_to_have_attribute("src", before)
    flow.get_by_role("button", name="Pause").click()
    expect(flow.get_by_role("button", name="Play")).to_be_visible()

    card = lab.output("ck.exercise")
    for number in (1, 2, 3):
        expect(card).not_to_contain_text(f"Hint {number}.")
        card.get_by_role("button", name=f"Hint {number} of 3").click()
        expect(card).to_contain_text(f"Hint {number}.")
    card.get_by_role("button", name="Show the solution").click()
    expect(card).to_contain_text("y[i] = a * x[i] + y[i];")

    verdict = lab.output("%%exercise")
    expect(verdict).to_contain_text("It does not compile")
    lab.run("%%exercise", answer("wrong_overwrites.cl"))
    expect(verdict).to_contain_text("The old value of y is lost")
    expect(verdict.locator("img")).to_be_visible()

    endless = answer("solution.cl").replace("if (i < n)", "while (i < n)")
    lab.run("%%exercise", endless, wait=False)
    lab.page.wait_for_timeout(1000)
    lab.command("notebook:interrupt-kernel")
    expect(verdict).to_contain_text(re.compile("stopped|did not finish"))
    lab.run("%%exercise", answer("solution.cl"))
    expect(verdict).to_contain_text("PASS saxpy")
    lab.run("print(precious)")
    expect(lab.output("print(precious)")).to_contain_text("still here")
