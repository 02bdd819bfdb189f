"""Is this machine ready for the course, and if not, what would make it so?"""

from __future__ import annotations

import datetime
import platform
import textwrap
from dataclasses import asdict, dataclass
from typing import Any

from clawkit import __version__
from clawkit.doctor.causes import Finding, findings
from clawkit.doctor.learner import learner_name
from clawkit.doctor.survey import survey

__all__ = ["Diagnosis", "diagnose"]

FORMAT_VERSION = 1


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """Each device with the outcome of its trial, the course's choice, and what is amiss."""

    devices: list[dict[str, Any]]
    chosen: str | None
    findings: list[Finding]

    @property
    def ok(self) -> bool:
        """Whether the course has a device to use. The Oclgrind simulator is too slow to count."""
        return any(d["key"] == self.chosen and d["kind"] != "simulator" for d in self.devices)

    def to_dict(self) -> dict[str, Any]:
        """What `clawkit doctor --json` prints, and `clawkit workshop report` reads."""
        return {
            "format": "clawkit.doctor",
            "version": FORMAT_VERSION,
            "ok": self.ok,
            "learner": learner_name(),
            "date": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
            "clawkit": __version__,
            "python": platform.python_version(),
            "system": f"{platform.system()} {platform.machine()}",
            **asdict(self),
        }

    def __repr__(self) -> str:
        lines = []
        for device in self.devices:
            outcome = "built and ran a kernel" if device["works"] else f"failed ({device['stage']})"
            lines.append(f"{'ok' if device['works'] else 'FAILED':<8}{device['key']}")
            lines.append(f"{'':<8}{device['kind']}, driver {device['driver']}: {outcome}")
        for finding in self.findings:
            lines += ["", _labelled("Note" if self.ok else "Problem", finding.problem)]
            lines.append(_labelled("Fix", finding.fix))
        if self.ok:
            verdict = f"Ready. The course will use {self.chosen}."
        elif self.devices:
            verdict = "Not ready: the course has no working device to use."
        else:
            verdict = "Not ready: no OpenCL device was found."
        return "\n".join([*lines, "", verdict]).lstrip("\n")


def _labelled(label: str, text: str) -> str:
    """Wrapped under its label, with each `command` left whole so that it can be copied."""
    pieces = text.split("`")
    pieces[1::2] = [piece.replace(" ", "\0") for piece in pieces[1::2]]
    lines = [
        line
        for paragraph in "`".join(pieces).splitlines()
        for line in textwrap.wrap(paragraph, 90, break_long_words=False, break_on_hyphens=False)
    ]
    return f"{label:<8}" + f"\n{'':<8}".join(lines).replace("\0", " ")


def diagnose(device: str | None = None) -> Diagnosis:
    """Build and run a kernel on every device, each in a child process, and explain any failure."""

    def offered_by(library: str) -> list[str]:
        alone = survey(probing=False, variables={"OCL_ICD_VENDORS": library})
        return [entry["key"] for entry in alone.devices if entry["kind"] != "simulator"]

    seen = survey(probing=True, device=device)
    return Diagnosis(seen.devices, seen.chosen, findings(seen, offered_by))
