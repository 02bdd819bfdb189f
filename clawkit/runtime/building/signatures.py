"""A kernel's parameters as plain data, read while the driver still knows them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyopencl as cl

from clawkit.errors import ClawkitError
from clawkit.runtime.building.programs import build, kernel_names
from clawkit.runtime.building.scanning import Outline, bare_code

_BRANCH = re.compile(r"\s*#\s*(if|ifdef|ifndef|elif|else|endif)\b")
SCALARS = {"half": "f2", "float": "f4", "double": "f8"}
for _name, _bytes in (("char", 1), ("short", 2), ("int", 4), ("long", 8)):
    SCALARS |= {_name: f"i{_bytes}", f"u{_name}": f"u{_bytes}"}


@dataclass(frozen=True)
class Declared:
    """One parameter. `element` is its type without `*` and typedefs.

    `space` is "global", "constant", "local", "private", "image" or "sampler". `image_calls` names
    the image built-ins that it is passed to.
    """

    name: str
    space: str
    element: str
    access: str = ""
    image_calls: Sequence[str] = ()

    @property
    def dtype(self) -> np.dtype | None:
        """Of one element. None for `void`, a struct, or whatever only the compiler can size."""
        found = re.fullmatch(r"([a-z]+)(2|3|4|8|16)?", self.element)
        if not found or found[1] not in SCALARS:
            return None
        if not found[2]:
            return np.dtype(SCALARS[found[1]])
        return np.dtype([("", SCALARS[found[1]])] * (4 if found[2] == "3" else int(found[2])))

    def __str__(self) -> str:
        if self.space in ("global", "constant", "local"):
            return f"{self.space} {self.element} *{self.name}"
        return f"{self.access} {self.element} {self.name}".strip()


def outline_of(context: cl.Context, source: str, flags: Sequence[str]) -> Outline:
    """The outline of the lines that the compiler kept."""
    lines = bare_code(source).split("\n")
    if not (re.search(r"_image|typedef", source) and any(map(_BRANCH.match, lines))):
        return Outline(source, flags)
    # Only the device's own preprocessor can settle an #if. It is given the directives alone, with
    # an empty kernel in each stretch between them, and the kernels that survive tell the answer.
    probe, stretches = ["kernel void live_0(int unused) {}"], [0]
    for line in lines:
        if line.lstrip().startswith("#"):
            probe.append(line)
        if _BRANCH.match(line):
            probe.append(f"kernel void live_{len(stretches)}(int unused) {{}}")
        stretches.append(len(stretches) if _BRANCH.match(line) else stretches[-1])
    try:
        program = build(context, "\n".join(probe) + "\n", options=flags)
    except ClawkitError:
        return Outline("")
    live = set(kernel_names(program))
    kept = (line for line, n in zip(lines, stretches[1:], strict=True) if f"live_{n}" in live)
    return Outline("\n".join(kept), flags)


def read_signature(kernel: cl.Kernel, outline: Outline) -> tuple[Declared, ...] | None:
    """None if the driver has no information on the arguments."""
    try:
        return tuple(_declared(kernel, index, outline) for index in range(kernel.num_args))
    except cl.Error:
        return None


def _declared(kernel: cl.Kernel, index: int, outline: Outline) -> Declared:
    info = cl.kernel_arg_info
    name, written, space, access = (
        kernel.get_arg_info(index, what)
        for what in (info.NAME, info.TYPE_NAME, info.ADDRESS_QUALIFIER, info.ACCESS_QUALIFIER)
    )
    element = re.sub(r"\b(__)?(read_only|write_only|read_write|const)\b|[*\0]", "", written).strip()
    element = re.sub(r"^unsigned\s*", "u", outline.plain_type(element))
    if element != "sampler_t" and not re.fullmatch(r"image[123]d\w*_t", element):
        return Declared(name, cl.kernel_arg_address_qualifier.to_string(space).lower(), element)
    calls = sorted(outline.image_calls(kernel.function_name, index))
    if element == "sampler_t":
        return Declared(name, "sampler", element, "", calls)
    access = cl.kernel_arg_access_qualifier.to_string(access).lower()
    return Declared(name, "image", element, access, calls)
