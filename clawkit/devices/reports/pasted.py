"""A tool's output as it reaches us: redirected, pasted, quoted or logged."""

from __future__ import annotations

import codecs
import html
import re
import sys
import unicodedata
from pathlib import Path

from clawkit.errors import ClawkitError

MAX_REPORT_BYTES = 8 * 2**20

_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b-\u200f\u2060\ufeff\ud800-\udfff]")
_WIDE_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_LINE_END = re.compile(r"\r*\n|\r|\u2028|<br ?/?>")
_MARKUP = re.compile(r"</?(?:pre|code|span|p|div|b|details|summary)(?: [^<>]{0,200})?>|`{3,}|\*\*")
_MARGIN = re.compile(
    r"""^(?:
        \ {0,8}>                                                # a quoted mail or comment
      | \[?\d{4}-\d\d-\d\d[T\ ]\d\d:\d\d:\d\d[\d.,]*Z?\]?\      # a time stamp
      | \#\d+\ \d+\.\d+\                                        # docker build
      | [\w.-]{1,60}\ {1,30}\|\                                 # docker compose
      | \ {0,6}\d{1,6}(?:\t|:(?=\ \ |Number))                   # cat -n, grep -n
      | (?:\#|//)\                                              # a comment in source code
    )+""",
    re.VERBOSE,
)


def read_report(path: str | Path) -> bytes:
    """A file, or standard input for "-". One byte over the limit is enough to refuse it."""
    try:
        if path == "-":
            return sys.stdin.buffer.read(MAX_REPORT_BYTES + 1)
        with Path(path).open("rb") as file:
            return file.read(MAX_REPORT_BYTES + 1)
    except OSError as error:
        raise ClawkitError(
            f"Cannot read {path}: {error.strerror}.", "Check the path and its permissions."
        ) from error


def clean_text(content: str | bytes) -> str:
    """Plain text with \\n line ends, and nothing that a terminal, page or log wrapped round it."""
    if len(content) > MAX_REPORT_BYTES:
        raise ClawkitError(
            f"The report is over {MAX_REPORT_BYTES >> 20} MiB; a real one has tens of kilobytes.",
            "Pass only the tool's own output.",
        )
    text = unicodedata.normalize("NFC", _decode(content) if isinstance(content, bytes) else content)
    if re.search("&nbsp;|&lt;|<pre>|<br ?/?>", text) and "<clpeak" not in text:
        text = html.unescape(_MARKUP.sub("", text))
    text = _WIDE_SPACE.sub(" ", _INVISIBLE.sub("", _TERMINAL_CODES.sub("", text)))
    return "\n".join(_MARGIN.sub("", _MARKUP.sub("", line)) for line in _LINE_END.split(text))


def _decode(data: bytes) -> str:
    for mark, encoding in (
        (codecs.BOM_UTF32_LE, "utf-32"),
        (codecs.BOM_UTF32_BE, "utf-32"),
        (codecs.BOM_UTF16_LE, "utf-16"),
        (codecs.BOM_UTF16_BE, "utf-16"),
    ):
        if data.startswith(mark):
            return data.decode(encoding, "ignore")
    even, odd = data[0:400:2], data[1:400:2]
    for high_bytes, encoding in ((odd, "utf-16-le"), (even, "utf-16-be")):
        if high_bytes.count(0) > 0.8 * len(high_bytes):
            return data.decode(encoding, "ignore")
    try:
        # Incremental, so that a file cut inside its last character is still UTF-8.
        return codecs.getincrementaldecoder("utf-8")().decode(data)
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
