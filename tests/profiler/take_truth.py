"""Counts and times the corpus on an NVIDIA card: `python -m tests.profiler.take_truth OUT`.

It needs CuPy and Nsight Compute. That does not see OpenCL, so the counters come from the OpenCL
driver's own PTX, launched through CUDA. The times come from OpenCL's events.
"""

import csv
import io
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pyopencl as cl

import clawkit as ck
from clawkit import storage
from clawkit.devices.origin import Origin
from tests.profiler.corpus import SETS, TRUTH, ways

METRICS = {
    "load_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "loads": "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "store_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "stores": "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
    "local_load_passes": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
    "local_store_passes": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
    "local_loads": "smsp__sass_inst_executed_op_shared_ld.sum",
    "local_stores": "smsp__sass_inst_executed_op_shared_st.sum",
    "active_lanes": "smsp__thread_inst_executed_pred_on_per_inst_executed.ratio",
    "instructions": "smsp__inst_executed.sum",
    "dram_bytes": "dram__bytes.sum",
    "l2_sectors": "lts__t_sectors_srcunit_tex.sum",
}
KNOWN = storage.read_json(TRUTH, "gpu-truth", 1)
WAYS = {  # Those that have no figures yet, or whose source has changed.
    f"{job}: {name}": way
    for jobs in SETS.values()
    for job in jobs
    for name, way in ways(job).items()
    if f"{job}: {name}" not in KNOWN["ways"] or KNOWN["sources"].get(way.file) != way.hash
}


def scalar(value):
    return np.int32(value) if isinstance(value, int) else value


def seconds(queue, way):
    kernel = ck.build_kernel(queue, way.source, way.kernel)
    values = [ck.to_device(queue, v) if isinstance(v, np.ndarray) else v for v in way.values()]
    values = [cl.LocalMemory(v.size(way.group)) if isinstance(v, ck.Local) else v for v in values]
    launch = [queue, way.size, way.group, *map(scalar, values)]
    return ck.time_launch(queue, lambda: kernel(*launch), repeats=9).seconds


def launch_through_cuda(folder):
    import cupy

    for way in WAYS.values():
        kernel = cupy.RawModule(path=f"{folder}/{way.hash}.ptx").get_function(way.kernel)
        values = [cupy.asarray(v) if isinstance(v, np.ndarray) else v for v in way.values()]
        shared = sum(v.size(way.group) for v in values if isinstance(v, ck.Local))
        values = [np.uint64(0) if isinstance(v, ck.Local) else v for v in values]
        grid = tuple(n // k for n, k in zip(way.size, way.group, strict=True))
        kernel(grid, way.group, tuple(map(scalar, values)), shared_mem=shared)
        cupy.cuda.runtime.deviceSynchronize()


def for_cuda(ptx):
    """CUDA has no pointer arguments to local or constant memory, so each becomes a variable."""
    for number, axis in zip((6, 7, 8), "xyz", strict=True):
        ptx = ptx.replace(f"%envreg{number}", f"%nctaid.{axis}")
    ptx = re.sub(r"%envreg\d+", "0", ptx).replace(", texmode_independent", "")
    for space, name in re.findall(r"\.ptr \.(shared|const) \.align \d+ (\w+)", ptx):
        ptx = re.sub(rf"ld\.param\.u64(\s+%\w+), \[{name}\]", rf"mov.u64\1, the_{space}", ptx)
    ptx = re.sub(r"\.ptr \.(shared|const) \.align \d+ ", "", ptx)
    variables = ".extern .shared .align 16 .b8 the_shared[];\n.const .align 16 .b8 the_const[4096];"
    return ptx.replace(".address_size 64", f".address_size 64\n{variables}")


def counters(queue, folder):
    for way in WAYS.values():
        ptx = bytes(ck.build(queue, way.source).binaries[0]).decode().rstrip("\0")
        (folder / f"{way.hash}.ptx").write_text(for_cuda(ptx))
    command = ["ncu", "--clock-control", "none", "--csv", "--print-units", "base"]
    command += ["--metrics", ",".join(METRICS.values())]
    command += [sys.executable, "-m", __spec__.name, "--cuda", str(folder)]
    text = subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout
    found = {name: {} for name in WAYS}
    names = {metric: name for name, metric in METRICS.items()}
    for row in csv.DictReader(io.StringIO(text[text.index('"ID"') :])):
        value = float(row["Metric Value"].replace(",", ""))
        found[list(WAYS)[int(row["ID"])]][names[row["Metric Name"]]] = value
    return found


def main(out):
    queue = ck.make_queue()
    times = {name: seconds(queue, way) for name, way in WAYS.items()}
    rows = {
        name: {"seconds": times[name], **row} for name, row in counters(queue, out.parent).items()
    }
    sources = {way.file: way.hash for way in WAYS.values()}
    body = {"origin": asdict(Origin.of(queue.device)), "sources": KNOWN["sources"] | sources}
    body["ways"] = KNOWN["ways"] | rows
    storage.write_json(out, "gpu-truth", 1, body)


if __name__ == "__main__":
    launch_through_cuda(sys.argv[2]) if sys.argv[1] == "--cuda" else main(Path(sys.argv[1]))
