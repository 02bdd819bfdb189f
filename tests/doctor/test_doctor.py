import ast
import json
import re
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from clawkit.doctor import causes, driver_files
from clawkit.doctor.causes import findings
from clawkit.doctor.diagnosis import Diagnosis
from clawkit.doctor.survey import Survey
from clawkit.errors import ClawkitError

linux = pytest.mark.skipif(sys.platform != "linux", reason=".icd files are Linux's")
GPU = {"key": "Card [V]", "kind": "gpu", "driver": "1", "works": True, "stage": "ok", "detail": ""}
CPU = GPU | {"key": "Processor [P]", "kind": "cpu"}


def doctor(cli, *options, **variables):
    result = cli("doctor", "--json", *options, env=variables)
    report = json.loads(result.stdout)
    assert result.returncode == (0 if report["ok"] else 1)
    return report, {finding["code"]: finding for finding in report["findings"]}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A conda environment and a system folder, with no driver anywhere."""
    own, system = tmp_path / "env/etc/OpenCL/vendors", tmp_path / "system"
    for folder in (own, system, tmp_path / "env/lib"):
        folder.mkdir(parents=True)
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "env"))
    monkeypatch.setattr(driver_files, "own_folder", lambda: own)
    monkeypatch.setattr(driver_files, "SYSTEM_FOLDER", system)
    monkeypatch.setattr(driver_files, "_OTHER_FOLDERS", ())
    monkeypatch.setattr(driver_files, "_LIBRARY_FOLDERS", ())
    monkeypatch.setattr(driver_files, "under_wsl", lambda: False)
    for name in (*driver_files.LOADER_VARIABLES, "OCL_ICD_FILENAMES", "LD_LIBRARY_PATH"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


def codes(seen, offered=()):
    return [finding.code for finding in findings(seen, lambda library: list(offered))]


def test_this_machine_is_ready(cli):
    report, _ = doctor(cli, CLAWKIT_LEARNER="seat 4")
    assert (report["ok"], report["learner"]) == (True, "seat 4")
    assert report["chosen"] in [device["key"] for device in report["devices"] if device["works"]]


def test_an_unknown_device_name(cli):
    report, found = doctor(cli, CLAWKIT_DEVICE="no such card")
    assert not report["ok"]
    assert "no such card" in found["bad-choice"]["problem"]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("raise ImportError('libOpenCL.so.1: cannot open shared object file')", "no-loader"),
        ("raise ImportError('DLL load failed while importing _cl')", "no-loader"),
        ("import no_such_module", "no-pyopencl"),
        ("import os; os._exit(139)", "driver-crash"),
    ],
)
def test_pyopencl_cannot_be_imported(cli, tmp_path, body, code):
    (tmp_path / "pyopencl.py").write_text(body)
    result = cli("doctor", "--json", cwd=tmp_path)
    assert result.returncode == 1
    assert json.loads(result.stdout)["findings"][0]["code"] == code


@linux
def test_a_variable_hides_the_drivers_and_names_a_missing_one(cli, tmp_path):
    if (
        driver_files.overriding_variable()
        or driver_files.own_folder() != driver_files._conda_folder()
    ):
        pytest.skip("needs the conda environment's own loader and folder")
    (tmp_path / "gone.icd").write_text("/nowhere/libgone.so\n")
    report, found = doctor(cli, OCL_ICD_VENDORS=str(tmp_path))
    assert not report["ok"]
    assert "Unset OCL_ICD_VENDORS" in found["hidden-driver"]["fix"]
    assert "libgone.so" in found["broken-driver"]["problem"]


def test_a_listed_device_that_cannot_compile(cli, queue):
    if "Portable" not in queue.device.platform.name:
        pytest.skip("only PoCL takes build options from the environment")
    report, found = doctor(cli, "--device", "portable", POCL_EXTRA_BUILD_FLAGS="-Dfloat4=?")
    assert not report["ok"]
    assert "cannot compile" in found["cannot-compile"]["problem"]


@linux
def test_no_driver(machine):
    assert codes(Survey()) == ["no-driver"]
    assert codes(Survey(foreign_loader="/elsewhere/libOpenCL.so.1")) == ["no-loader"]
    assert codes(Survey(empty_platforms=["V"])) == ["empty-platform"]


@linux
def test_a_system_driver_is_hidden_until_the_environment_links_to_it(machine):
    (machine / "system/vendor.icd").write_text("libnvidia-opencl.so.1\n")
    assert codes(Survey(devices=[CPU]), [GPU["key"]]) == ["hidden-driver"]
    assert codes(Survey(devices=[CPU]), []) == []
    (driver_files.own_folder() / "ocl-icd-system").symlink_to(machine / "system")
    assert codes(Survey(devices=[CPU, GPU]), [GPU["key"]]) == []


@linux
def test_a_library_without_an_icd_file_until_it_is_registered(machine):
    library = machine / "env/lib/libnvidia-opencl.so.1"
    library.touch()
    (finding,) = findings(Survey(), lambda _: [GPU["key"]])
    assert finding.code == "missing-icd"
    assert f"--register {library}" in finding.fix
    assert driver_files.register(str(library)).read_text() == f"{library}\n"
    assert codes(Survey(devices=[GPU]), [GPU["key"]]) == []
    with pytest.raises(ClawkitError, match="no file"):
        driver_files.register(str(Path(machine, "absent.so")))


@linux
def test_the_command_for_a_system_loader_registers_the_driver(machine, monkeypatch):
    monkeypatch.setattr(driver_files, "own_folder", lambda: None)
    (machine / "system").rmdir()
    library = machine / "env/lib/libnvidia-opencl.so.1"
    library.touch()
    (finding,) = findings(Survey(), lambda _: [GPU["key"]])
    (command,) = re.findall("`(.*?)`", finding.fix)
    subprocess.run(f'sudo() {{ "$@"; }}; {command}', shell=True, check=True)
    assert [(e.library, e.read) for e in driver_files.registrations()] == [(str(library), True)]


@linux
def test_a_placeholder_in_an_icd_file_is_never_offered(machine):
    (machine / "elsewhere").mkdir()
    (machine / "elsewhere/intel.icd").write_text("/placeholder/lib/libintelocl.so\n")
    (machine / "env/lib/libintelocl.so").touch()
    with patch.object(driver_files, "_OTHER_FOLDERS", [machine / "elsewhere"]):
        (finding,) = findings(Survey(), lambda _: [CPU["key"]])
    assert f"--register {machine}/env/lib/libintelocl.so`" in finding.fix


def test_every_command_comes_from_the_module_that_the_install_tests_run():
    tree = ast.parse(Path(causes.__file__).read_text(encoding="utf-8"))
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        code = ast.unparse(function.body[bool(ast.get_docstring(function)) :])
        assert all(quoted.startswith("{commands.") for quoted in re.findall("`(.*?)`", code))


def test_wsl_is_named_unless_a_gpu_works(machine, monkeypatch):
    monkeypatch.setattr(driver_files, "under_wsl", lambda: True)
    assert codes(Survey()) == ["no-driver", "wsl2"]
    assert codes(Survey(devices=[GPU])) == []


def test_the_simulator_alone_is_not_ready():
    simulator = CPU | {"kind": "simulator"}
    assert not Diagnosis([simulator], simulator["key"], []).ok
