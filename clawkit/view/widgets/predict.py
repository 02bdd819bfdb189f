"""Commit to a guess before the measurement runs."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import ipywidgets

from clawkit.errors import ClawkitError
from clawkit.measure.results import Measurement
from clawkit.view.html import fragment
from clawkit.view.widgets.still_picture import KeptCurrent, widget_bundle

__all__ = ["predict"]

_STILL = """<p><b>Your guess:</b>{% for choice in choices %}
&emsp; {{ "☑" if choice == guess else "☐" }} {{ choice }} {% endfor %}</p>"""


class Prediction(KeptCurrent):
    """A row of choices. The first `reveal` after a guess locks it."""

    def __init__(self, choices: Sequence[str], edges: Sequence[float] | None) -> None:
        if edges is not None and len(edges) != len(choices) - 1:
            raise ClawkitError(
                f"{len(choices)} choices have {len(choices) - 1} edges, not {len(edges)}.",
                "Give the value at which each choice ends and the next begins.",
            )
        self.choices, self._edges = list(choices), edges
        self.widget = ipywidgets.ToggleButtons(
            options=self.choices,
            value=None,
            description="Your guess:",
            style={"button_width": "auto", "description_width": "initial"},
        )
        self.widget.observe(self._update_still, "value")

    def reveal(self, outcome: float | str, *evidence: Measurement) -> None:
        """Print the guess beside the outcome: a choice, its index, or a value among the edges.

        `evidence` are the measurements behind the outcome. If other work disturbed one of them,
        the guess is not judged, and stays open.
        """
        if not all(measurement.dependable for measurement in evidence):
            print(
                "No outcome yet: other work on this machine disturbed the measurement. "
                "Run this cell again when it is quiet."
            )
            return
        if isinstance(outcome, str):
            answer = outcome
        elif self._edges is None:
            answer = self.choices[int(outcome)]
        else:
            answer = self.choices[bisect_right(self._edges, outcome)]
        guess = self.widget.value
        self.widget.disabled = guess is not None
        if guess is None:
            print(f"Outcome: {answer}.")
        elif guess == answer:
            print(f"Outcome: {answer}, as you predicted.")
        else:
            print(f"Outcome: {answer}. You predicted: {guess}. Read on for why.")

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        html = fragment(_STILL, choices=self.choices, guess=self.widget.value)
        return widget_bundle(self.widget, f"Your guess: {' / '.join(self.choices)}", html=html)


def predict(*choices: str, edges: Sequence[float] | None = None) -> Prediction:
    """Buttons for a guess; `edges` are the measured values at which one choice becomes the next."""
    return Prediction(choices, edges)
