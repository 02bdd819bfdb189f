"""What several lessons compare against, and none of them owns."""

from __future__ import annotations

import pyopencl as cl

from clawkit.learn.recordings.registry import experiment
from clawkit.measure.hardware.roofline import Roofs, measure_roofs


@experiment
def roofs(queue: cl.CommandQueue) -> Roofs:
    """The memory roof and the FP32 compute roof."""
    return measure_roofs(queue)
