"""`clawkit workshop`."""

from __future__ import annotations

from pathlib import Path

import click

from clawkit.cli.options import FOLDER, device_option, force_option

_folder = FOLDER
_syllabus = click.option(
    "--syllabus",
    default="one-day",
    show_default=True,
    metavar="NAME",
    help="two-hours, one-day, three-days, to-lbm, to-operators, or a YAML file of your own.",
)


@click.group("workshop")
def command() -> None:
    """For instructors: syllabi, student copies, slides, seats and the state of the room."""


@command.command("syllabus")
@click.argument("name", required=False)
def show_syllabus(name: str | None) -> None:
    """Print the timetable NAME with its teaching notes, as Markdown; or list the syllabi."""
    from clawkit.workshop.syllabus import load_syllabus, shipped

    if name:
        syllabus = load_syllabus(name)
        click.echo(syllabus.timetable() + syllabus.notes(), nl=False)
    else:
        click.echo("\n".join(f"{known:<14}{load_syllabus(known).summary}" for known in shipped()))


@command.command("export")
@click.argument("folder", metavar="DIR", type=_folder)
@_syllabus
@click.option("--solutions", is_flag=True, help="Let learners open the solutions.")
@click.option("--recording", type=_folder, help="Compare with this `clawkit record` folder.")
def export(folder: Path, syllabus: str, solutions: bool, recording: Path | None) -> None:
    """Make a student copy in DIR, without outputs and with the solutions not shown.

    This is no exam lock: the solutions are in the installed package, where anyone can read them.
    """
    from clawkit.learn.workcopy import untouched_notebooks
    from clawkit.workshop import handouts
    from clawkit.workshop.syllabus import load_syllabus

    chosen = load_syllabus(syllabus)
    changes = handouts.export(chosen, folder, solutions=solutions, recording=recording)
    click.echo(f"{folder} holds {len(chosen.lessons)} lessons of “{chosen.title}”.")
    clean = {path.name for path in untouched_notebooks(folder)}
    for name in (lesson for lesson in chosen.lessons if lesson not in clean):
        click.echo(f"{name} was edited or run there, and is left as it is.")
    for name in changes.beside:
        click.echo(f"The course's version of an edited file is beside it as {name}.")
    if not solutions:
        click.echo("Solutions are not shown. This is no exam lock: they are in the package.")


@command.command("slides")
@click.argument("folder", metavar="DIR", type=_folder)
@_syllabus
@force_option
def slides(folder: Path, syllabus: str, force: bool) -> None:
    """Write a deck for each lesson into DIR, from its notebook and its stored outputs."""
    from clawkit.workshop.publishing.slides import write_slides
    from clawkit.workshop.syllabus import load_syllabus

    click.echo(f"Open {write_slides(load_syllabus(syllabus), folder, force)}.")


@command.command("seat")
@click.argument("number", type=click.IntRange(min=1))
@device_option
def seat(number: int, device: str | None) -> None:
    """Pick the device of seat NUMBER: seats 1, 2, 3... take this machine's GPUs in turn."""
    from clawkit.workshop.handouts import take_seat

    click.echo(f"Seat {number} uses {take_seat(number, device)}.")


@command.command("report")
@click.argument("folder", metavar="DIR", type=_folder)
@click.option("--out", type=_folder, help="Write report.html and report.csv here, not into DIR.")
@force_option
def report(folder: Path, out: Path | None, force: bool) -> None:
    """Read the doctor's reports and progress files in DIR: who is not ready, and what blocks."""
    from clawkit.workshop.handins import read_room
    from clawkit.workshop.room_report import summary, write_report

    room = read_room(folder)
    written = write_report(room, out or folder, force)
    for file, reason in room.unread.items():
        click.echo(f"Not read: {file}: {reason}.", err=True)
    click.echo(f"{summary(room)}\nWrote {' and '.join(map(str, written))}.")
