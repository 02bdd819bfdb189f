"""The live flow: a wind tunnel that runs on a thread while the notebook stays free."""

from __future__ import annotations

import io
import threading
import time
from html import escape
from typing import Any, ClassVar

import ipywidgets
import numpy as np
import pyopencl as cl

from clawkit.lbm.running.pictures import frame, vorticity
from clawkit.lessons.numpy_to_kernel.tunnel import BODY_CELLS, OBSTACLES, SPEED, WindTunnel
from clawkit.runtime.queues import make_queue
from clawkit.view.widgets.still_picture import widget_bundle

__all__ = ["live_flow"]

FRAME_SECONDS = 1 / 25
MOST_STEPS = 40  # A fast device would otherwise shed vortices faster than the eye follows.
UNATTENDED_SECONDS = 300
REYNOLDS = (5, 10, 20, 30, 40, 60, 80, 100, 150, 200, 300, 500, 1000, 3000)
_SHOWN = np.s_[:, 2:-6]  # Without the inflow and the cells that the exit disturbs.
# Each frame shows this for a second, so the browser drops it by itself if the kernel has gone.
_RATE = (
    "<style>@keyframes clawkit-fresh{from,to{visibility:visible}}</style>"
    '<span style="visibility:hidden;animation:clawkit-fresh 1s">%.0f frames a second.</span>'
)


class LiveFlow:
    """`playing`, `reynolds`, `obstacle` and `restart` are controls; `frames` counts pictures."""

    _latest: ClassVar[LiveFlow | None] = None
    playing: ipywidgets.ToggleButton

    def __init__(self, tunnel: WindTunnel, obstacles: dict[str, Any], first_steps: int) -> None:
        if LiveFlow._latest:  # Running the cell again must not leave a hidden flow playing.
            LiveFlow._latest.playing.value = False
        LiveFlow._latest = self
        self.tunnel, self._obstacles, self.frames = tunnel, obstacles, 0
        self._lock = threading.RLock()
        self._thread: threading.Thread | None = None
        self._steps_per_frame, self._touched = 8.0, time.monotonic()
        wide = {"style": {"description_width": "initial"}}
        self.playing = ipywidgets.ToggleButton(False, description="Play", icon="play")
        self.reynolds = ipywidgets.SelectionSlider(
            options=REYNOLDS, value=tunnel.reynolds, description="Reynolds number", **wide
        )
        self.obstacle = ipywidgets.Dropdown(options=list(obstacles), description="Obstacle", **wide)
        self.restart = ipywidgets.Button(description="Restart", icon="undo")
        self.image = ipywidgets.Image(format="png", layout={"max_width": "100%"})
        self.status = ipywidgets.HTML()
        controls = [self.playing, self.restart, self.reynolds, self.obstacle]
        row = ipywidgets.HBox(controls, layout={"flex_flow": "row wrap"})
        self.widget = ipywidgets.VBox([row, ipywidgets.Box([self.image]), self.status])
        self.widget.add_class("clawkit-live-flow")
        self._show(first_steps, "It is paused.")
        self._placed, self._restarting = self.obstacle.value, False
        self.playing.observe(self._toggle, "value")
        self.reynolds.observe(self._changed, "value")
        self.obstacle.observe(self._changed, "value")
        self.restart.on_click(self._restart)

    def _toggle(self, _change: object) -> None:
        on, self._touched = self.playing.value, time.monotonic()
        self.playing.description, self.playing.icon = ("Pause", "pause") if on else ("Play", "play")
        self._thread = threading.Thread(target=self._play, daemon=True) if on else None
        if self._thread:
            self._thread.start()

    def _restart(self, _button: object) -> None:
        self._restarting = True
        self._changed(None)

    def _changed(self, _change: object) -> None:
        """While playing, the next frame reads the controls, so a dragged slider queues nothing."""
        self._touched = time.monotonic()
        if not self.playing.value:
            self._frame(0, "It is paused.")

    def _play(self) -> None:
        period = FRAME_SECONDS
        while self._thread is threading.current_thread():
            start = time.perf_counter()
            if not self._frame(round(self._steps_per_frame), _RATE % (1 / period)):
                return
            # A slow device takes fewer steps a frame, not fewer frames a second.
            spent = time.perf_counter() - start
            wanted = self._steps_per_frame * (0.9 * FRAME_SECONDS / spent) ** 0.5
            self._steps_per_frame = min(max(wanted, 2), MOST_STEPS)
            time.sleep(max(FRAME_SECONDS - spent, 0.002))
            period += (time.perf_counter() - start - period) / 10
            if time.monotonic() - self._touched > UNATTENDED_SECONDS:
                self.playing.value = False
        if not self.playing.value:
            self._frame(0, "It is paused.")

    def _frame(self, steps: int, pace: str) -> bool:
        try:
            with self._lock:
                self.tunnel.reynolds = self.reynolds.value
                if self._restarting:
                    self._restarting = False
                    self.tunnel.reset()
                if self._placed != (chosen := self.obstacle.value):
                    self.tunnel.place(self._obstacles[chosen])
                    self._placed = chosen
                self._show(steps, pace)
        except Exception as error:  # Raised here, it would reach only the log console.
            self.playing.value = False
            colour = "color:var(--jp-error-color1,#c00)"
            self.status.value = f'<span style="{colour}">{escape(str(error))}</span>'
            return False
        return True

    def _show(self, steps: int, pace: str) -> None:
        spin = vorticity(self.tunnel.advance(steps), 1 / BODY_CELLS)
        png = io.BytesIO()
        frame(spin[_SHOWN], self.tunnel.solid[_SHOWN], limit=3).save(png, "png", compress_level=1)
        self.image.value = png.getvalue()
        self.frames += 1
        tau = 0.5 + 3 * SPEED * BODY_CELLS / self.tunnel.reynolds
        self.status.value = (
            f"Red spins anticlockwise, blue clockwise. Step {self.tunnel.steps:,}, "
            f"τ = {tau:.4f}. {pace}"
        )

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        text = "<live flow with controls: play, pause, Reynolds number, obstacle>"
        return widget_bundle(self.widget, text, png=bytes(self.image.value))


def live_flow(
    queue: cl.CommandQueue, mask: np.ndarray | None = None, first_steps: int = 3000
) -> LiveFlow:
    """Flow past an obstacle, paused after `first_steps`. `mask`, (80, 256), adds your own body.

    It pauses by itself after five minutes without a touch.
    """
    obstacles: dict[str, Any] = {} if mask is None else {"your own": np.asarray(mask)}
    obstacles |= {name: name for name in OBSTACLES}
    tunnel = WindTunnel(make_queue(queue.context), 100, next(iter(obstacles.values())))
    return LiveFlow(tunnel, obstacles, first_steps)
