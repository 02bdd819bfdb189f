"""A tool's output as it reaches us: redirected, pasted, quoted or logged."""

from __future__ import annotations

import html
import re
import sys
import unicodedata
from pathlib import Path

from clawkit.errors import ClawkitError
from clawkit.storage import decode, read_bytes

MAX_REPORT_BYTES = 8 * 2**20
_TOO_LARGE = "A real report has tens of kilobytes. Pass only the tool's own output."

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
    if path == "-":
        return sys.stdin.buffer.read(MAX_REPORT_BYTES + 1)
    return read_bytes(path, MAX_REPORT_BYTES, _TOO_LARGE)


def clean_text(content: str | bytes) -> str:
    """Plain text with \\n line ends, and nothing that a terminal, page or log wrapped round it."""
    if len(content) > MAX_REPORT_BYTES:
        raise ClawkitError(f"The report is over {MAX_REPORT_BYTES >> 20} MiB.", _TOO_LARGE)
    text = unicodedata.normalize("NFC", decode(content) if isinstance(content, bytes) else content)
    if re.search("&nbsp;|&lt;|<pre>|<br ?/?>", text) and "<clpeak" not in text:
        text = html.unescape(_MARKUP.sub("", text))
    text = _WIDE_SPACE.sub(" ", _INVISIBLE.sub("", _TERMINAL_CODES.sub("", text)))
    return "\n".join(_MARGIN.sub("", _MARKUP.sub("", line)) for line in _LINE_END.split(text))
