import json
import re
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import suppress

import pytest

from clawkit.paths import child_environment


def wait_until_listening(port):
    """Jupyter prints its address a moment before it opens the port."""
    for _ in range(600):
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)


def test_lab_serves_a_trusted_clean_copy_on_loopback_behind_a_token(tmp_path):
    config = tmp_path / "config"
    config.mkdir()
    no_token = {"IdentityProvider": {"token": ""}}
    (config / "jupyter_server_config.json").write_text(json.dumps(no_token))
    env = child_environment() | {"JUPYTER_CONFIG_DIR": str(config)}
    env |= dict.fromkeys(["JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"], str(tmp_path / "jupyter"))
    command = [sys.executable, "-m", "clawkit", "lab", tmp_path / "my course", "--no-browser"]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
        try:
            pattern = r"(http://127\.0\.0\.1:\d+)/lab/tree/00_start_here\.ipynb\?token=(\w{20,})"
            base, token = next(
                filter(None, map(re.compile(pattern).search, server.stderr))
            ).groups()
            wait_until_listening(int(base.rpartition(":")[2]))
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            lesson = f"{base}/api/contents/00_start_here.ipynb"
            cells = json.load(fetch(f"{lesson}?token={token}"))["content"]["cells"]
            news = f"{base}/lab/api/settings/@jupyterlab/apputils-extension:notification"
            settings = json.load(fetch(f"{news}?token={token}"))["schema"]["properties"]
            assert settings["fetchNews"]["default"] == "false"
            with pytest.raises(urllib.error.HTTPError, match="403"):
                fetch(lesson)
        finally:
            server.terminate()
            server.communicate()
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    assert code
    assert all(cell["metadata"]["trusted"] and not cell["outputs"] for cell in code)


def test_another_address_is_refused_before_anything_is_made(cli, tmp_path):
    result = cli("lab", tmp_path / "course", "--ip=127.0.0.2")
    assert result.returncode == 2
    assert "ssh -L" in result.stderr
    assert not (tmp_path / "course").exists()
