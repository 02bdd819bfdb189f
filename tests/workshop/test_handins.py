import csv
import json
import os

import pytest

from clawkit.doctor.causes import Finding
from clawkit.doctor.diagnosis import Diagnosis
from clawkit.errors import ClawkitError
from clawkit.learn.progress import Progress, Record
from clawkit.workshop.handins import read_room
from clawkit.workshop.room_report import write_report

DEVICE = {"key": "Card [V]", "kind": "gpu", "works": True}


def doctor(learner, ok=True, **changes):
    broken = Diagnosis([], None, [Finding("no-driver", "No driver.", "Install one.")])
    diagnosis = Diagnosis([DEVICE], DEVICE["key"], []) if ok else broken
    return json.dumps(diagnosis.to_dict() | {"learner": learner} | changes, indent=2)


def progress(path, learner, **solved):
    records = {name: Record(2, ok, "pass" if ok else "race") for name, ok in solved.items()}
    Progress(learner, records | {"mirror": Record(hints_seen=1)}).save(path)


def statuses(folder):
    return {learner.name: learner.status for learner in read_room(folder).learners}


def test_who_is_not_ready_and_what_blocks_despite_a_damaged_file(tmp_path, cli):
    for name, ok in (("a", True), ("b", False)):
        (tmp_path / f"{name}-doctor.json").write_text(doctor(name, ok))
    (tmp_path / "c-doctor.json").write_text(doctor("c")[:-40])
    progress(tmp_path / "a-progress.json", "a", saxpy=True, group_sum=False)
    progress(tmp_path / "b-progress.json", "b", saxpy=False, group_sum=False)
    progress(tmp_path / "c-progress.json", "c", saxpy=True)
    (tmp_path / "photo.png").write_bytes(bytes(range(256)))
    for _ in range(2):  # The second run must not trip over the first one's output.
        result = cli("workshop", "report", tmp_path)
    assert result.returncode == 0
    assert "1 of 3 learners are ready. Most blocking: group_sum (2 stuck)" in result.stdout
    assert "Files not read: 2" in result.stdout
    with (tmp_path / "report.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["learner"]: row for row in csv.DictReader(file)}
    assert [(n, r["status"], r["saxpy"]) for n, r in rows.items()] == [
        ("b", "not ready", "stuck"),
        ("c", "unknown", "solved"),
        ("a", "ready", "solved"),
    ]
    assert (rows["b"]["why"], rows["b"]["fix"]) == ("No driver.", "Install one.")
    assert "cut short" in rows["c"]["why"]
    assert "race (2)" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_as_shells_and_mail_programs_leave_them(tmp_path, encoding):
    body = doctor("NAME").replace("NAME", "siège 4")
    text = f"PS> clawkit doctor --json\n```json\n{body}\n```\n".replace("\n", "\r\n")
    (tmp_path / "mail.txt").write_bytes(text.encode(encoding))
    assert statuses(tmp_path) == {"siège 4": "ready"}


def test_people_with_one_login_name_are_told_apart_by_their_files(tmp_path):
    (tmp_path / "seat1").mkdir()
    (tmp_path / "seat1" / "doctor.json").write_text(doctor("root", ok=False))
    progress(tmp_path / "seat1" / "progress.json", "root", saxpy=True)
    (tmp_path / "doctor_seat2.json").write_text(doctor("root"))
    (tmp_path / "seat3.json").write_text(doctor("lab"))
    (tmp_path / "seat4.json").write_text(doctor("lab"))
    ready = dict.fromkeys(["seat2", "lab (seat3)", "lab (seat4)"], "ready")
    assert statuses(tmp_path) == {"seat1": "not ready"} | ready


FILED = [
    ("break1/anna-progress.json", "break2/anna-progress.json"),
    ("zebra/anna-progress.json", "apple/Anna_Progress.JSON"),
    ("anna-progress.json", "anna-progress 2.json"),
    ("anna-progress.json", "anna-progress - Copy (2).json"),
    ("anna-progress.json", "Copy of anna-progress.json"),
    ("anna-progress-10h30.json", "anna-progress-final.json.txt"),
    ("anna.json", "anna 2.json"),
    ("progress-anna.json", "progress-anna (1).json"),
    ("day 1/anna/progress.json", "day 2/anna/progress.json"),
    ("anna/before lunch/progress.json", "anna/session2/progress.json"),
]


@pytest.mark.parametrize("login", ["anna", "a.lee", "root"])
@pytest.mark.parametrize("files", FILED)
def test_a_learner_is_one_person_however_the_files_are_named(tmp_path, login, files):
    (tmp_path / "anna-doctor.json").write_text(doctor(login))
    for file, solved in zip(files, (False, True), strict=True):
        progress(tmp_path / file, login, saxpy=solved)
    (anna,) = read_room(tmp_path).learners
    assert (anna.status, anna.in_state("solved"), len(anna.files)) == ("ready", ["saxpy"], 3)


def test_a_signature_outweighs_any_path(tmp_path):
    for name in ("anna", "ben"):
        progress(tmp_path / "a" / f"upload{len(name)}.json", name, saxpy=False)
        progress(tmp_path / "b" / f"attachment{len(name)}.json", name, saxpy=True)
    learners = read_room(tmp_path).learners
    assert {p.name: p.in_state("solved") for p in learners} == {"anna": ["saxpy"], "ben": ["saxpy"]}


def test_one_person_with_two_spellings_or_two_logins(tmp_path):
    (tmp_path / "Jos\u00e9-doctor.json").write_text(doctor("root"))
    progress(tmp_path / "Jose\u0301-progress.json", "root", saxpy=True)
    (tmp_path / "ben-doctor.json").write_text(doctor("bsmith"))
    progress(tmp_path / "ben-progress.json", "jovyan", saxpy=True)
    assert statuses(tmp_path) == {"Jos\u00e9": "ready", "bsmith": "ready"}


def test_two_people_with_one_first_name_stay_two(tmp_path):
    (tmp_path / "anna-lee-doctor.json").write_text(doctor("anna"))
    (tmp_path / "anna-roy-doctor.json").write_text(doctor("anna", ok=False))
    assert statuses(tmp_path) == {"anna (anna-lee)": "ready", "anna (anna-roy)": "not ready"}


@pytest.mark.parametrize("dated", [True, False])
def test_after_a_reset_the_later_file_counts(tmp_path, dated):
    before, after = tmp_path / "a-progress.json", tmp_path / "a-progress (1).json"
    Progress("a", {"saxpy": Record(1, True, updated="2026-01-05T11:00:00+00:00")}).save(before)
    Progress("a").save(after)
    if not dated:  # As the first release wrote them.
        for path in (before, after):
            path.write_text(path.read_text().replace('"date"', '"ignored"'))
    os.utime(after if dated else before, (0, 0))
    assert read_room(tmp_path).learners[0].in_state("solved") == []


def test_the_later_of_two_reports_counts(tmp_path):
    (tmp_path / "a-doctor (1).json").write_text(doctor("a", date="2030-01-02"))
    (tmp_path / "a-doctor.json").write_text(doctor("a", ok=False, date="2030-01-01"))
    assert statuses(tmp_path) == {"a": "ready"}


@pytest.mark.parametrize(
    "change", [{"version": 2}, {"findings": [3]}, {"chosen": []}, {"format": None}, {"date": 1}]
)
def test_a_wrong_field_costs_only_that_file(tmp_path, change):
    (tmp_path / "a.json").write_text(doctor("a", **change))
    (tmp_path / "b.json").write_text(doctor("b"))
    assert statuses(tmp_path) == {"a": "unknown", "b": "ready"}


def test_names_stay_text(tmp_path):
    (tmp_path / "x.json").write_text(doctor('=1+1<b>,"\ud800'))
    page, sheet = write_report(read_room(tmp_path), tmp_path)
    assert "=1+1&lt;b&gt;" in page.read_text()
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1][0] == "'=1+1<b>,\"?"


def test_nothing_to_read(tmp_path):
    for folder in (tmp_path, tmp_path / "absent"):
        with pytest.raises(ClawkitError):
            read_room(folder)
