import pytest

from clawkit.devices import selection
from clawkit.devices.discovery import device_key
from clawkit.devices.probe import Probe
from clawkit.view.widgets.picker import device_picker


@pytest.fixture
def key(queue, home, monkeypatch):
    monkeypatch.delenv("CLAWKIT_DEVICE", raising=False)
    monkeypatch.delenv("PYOPENCL_CTX", raising=False)
    monkeypatch.setattr(selection, "probe", lambda device: Probe("ok"))
    return device_key(queue.device)


def test_a_click_is_saved_shown_next_time_and_undone(key):
    picker = device_picker()
    assert selection.saved_pick() is None
    picker.choice.value = key
    assert selection.saved_pick() == key
    assert device_picker().choice.value == key
    picker.choice.value = ""
    assert selection.saved_pick() is None


def test_a_broken_device_is_not_saved(key, monkeypatch):
    picker = device_picker()
    monkeypatch.setattr(selection, "probe", lambda device: Probe("build", "<no compiler>"))
    picker.choice.value = key
    assert selection.saved_pick() is None
    assert "&lt;no compiler&gt;" in picker.status.value


def test_it_says_when_a_variable_outranks_it(key, monkeypatch):
    monkeypatch.setenv("CLAWKIT_DEVICE", key)
    assert "CLAWKIT_DEVICE is set" in device_picker().status.value
