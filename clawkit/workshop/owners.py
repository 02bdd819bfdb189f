"""Whose a handed-in file is, from the name signed inside it and from its path."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations

# Login names that say nothing of who is at the keyboard.
_ANYONE = {"", "root", "jovyan", "user", "ubuntu", "admin", "student", "learner", "vscode"}
_KIND = re.compile(r"(?i)(?<![^\W\d_])(?:clawkit|doctors?|progress|reports?)(?![^\W\d_])(?: \d+)?")
# What a path says of when a file was collected, or of its being a copy.
_REMARK = re.compile(
    r"""(?ix) \(\d+\) | \d{4}-\d\d-\d\d | \b\d\d?[:h]\d\d\b | (?<![^\W_]) (?:
        copy\ of | v\d+ | (?: copy | kopie | copie | copia | backup ) [ _-]?\d*
        | (?: break | pause | day | week | round | session | part | lesson ) [ _-]?\d*
        | before | after | morning | coffee | noon | lunch | afternoon | evening
        | first | second | third | last | earlier | later
        | (?: mon | tues | wednes | thurs | fri | satur | sun ) day
        | my | old | new | latest | final | again | hand-?ins?
    ) (?![^\W_])"""
)


def identity(name: str) -> str:
    """The same for every spelling of a name: any case, separators and form of its accents."""
    return " ".join(re.findall(r"[^\s._-]+", unicodedata.normalize("NFKC", name).casefold()))


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", _REMARK.sub("", _KIND.sub("", text))).strip(" ._-")


def _stem(file: str) -> str:
    return re.sub(r"(?i)(\.(json|txt|log))+$", "", file)


def _asked_for(file: str) -> str:
    """NAME, if the file is called NAME-doctor or NAME-progress as the handout asks."""
    name, *rest = _KIND.split(_stem(file).rpartition("/")[2])
    return _tidy(name) if rest else ""


def label(file: str, files: Collection[str]) -> str:
    """What the path of one of `files` says of its owner: seat4, for `break1/seat4/doctor.json`."""
    if name := _asked_for(file):
        return name
    original = re.sub(r" \d+(?=/|\.\w+$)", "", file)  # macOS numbers its copies like this.
    *folders, stem = map(_tidy, _stem(original if original in files else file).split("/"))
    innermost = next(filter(None, reversed(folders)), "")
    return stem if identity(innermost) in ("", identity(stem)) else f"{innermost}/{stem}".strip("/")


def owners(handins: Sequence[tuple[str, str, str]]) -> list[str]:
    """The learner behind each (file, kind, signature).

    That is the signature, unless it is anyone's or several people show that they share it: by
    giving their own names as asked or, where the whole room has one login, by their files' paths.
    """
    files = {file for file, _, _ in handins}
    one_login = len({identity(signed) for _, _, signed in handins} - _ANYONE) == 1
    signers = {identity(s) for file, _, s in handins if _alike(label(file, files), s)}
    clues = [
        label(file, files) if one_login and identity(signed) not in signers else _asked_for(file)
        for file, _, signed in handins
    ]
    seen = defaultdict(set)
    for (_, kind, signed), clue in zip(handins, clues, strict=True):
        if clue:
            seen[identity(signed), kind].add(identity(clue))
    shared = {
        signed
        for (signed, _), found in seen.items()
        if not all(_alike(a, b) for a, b in combinations(found, 2))
    }
    names, by_label = {}, defaultdict(set)
    for (file, _, signed), clue in zip(handins, clues, strict=True):
        if identity(signed) not in _ANYONE:
            apart = identity(signed) in shared and identity(clue) not in ("", identity(signed))
            names[file, signed] = f"{signed} ({clue})" if apart else signed
            by_label[identity(label(file, files))].add(names[file, signed])

    def unsigned(file: str, login: str) -> str:
        """The one learner who signed a file of the same label, or else the label itself."""
        name = label(file, files)
        others = by_label[identity(name)]
        return min(others) if name and len(others) == 1 else name or login or file

    return [names.get((file, signed)) or unsigned(file, signed) for file, _, signed in handins]


def _alike(one: str, other: str) -> bool:
    """Whether one has all the words of the other, as "Anna" and "anna.lee" do."""
    words, others = (set(identity(name).replace("/", " ").split()) for name in (one, other))
    return bool(words) and (words <= others or others <= words)
