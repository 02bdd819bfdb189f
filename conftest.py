"""What the unit tests and the notebooks share: `--full`, and a home that is not the learner's."""

import os
import signal
import tempfile

import pytest


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the exhaustive sweeps")


def pytest_configure(config):
    # A job started in the background ignores Ctrl-C, and so would the children that tests stop.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    home = tempfile.TemporaryDirectory(prefix="clawkit-test-", ignore_cleanup_errors=True)
    os.environ["CLAWKIT_HOME"] = home.name
    os.environ["CLAWKIT_TRUST_TIMINGS"] = "1"  # The tests run side by side, and disturb each other.
    config.add_cleanup(home.cleanup)


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--full"):
        sweeps = [item for item in items if item.get_closest_marker("full")]
        items[:] = [item for item in items if not item.get_closest_marker("full")]
        config.hook.pytest_deselected(items=sweeps)


@pytest.fixture(scope="session")
def full(request):
    """Whether `--full` was given, for a test that widens its sample."""
    return request.config.getoption("--full")
