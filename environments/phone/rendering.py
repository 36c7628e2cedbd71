"""Renders the phone's current view as HTML."""

import calendar
import zlib
from datetime import date, datetime, timedelta
from functools import cache
from pathlib import Path

import jinja2

from .apps import LENGTHS
from .content import setting_at
from .data import NOW, format_day
from .shell import Shell


def page(shell: Shell) -> str:
    """Return the whole HTML document, which the browser loads once."""
    return _templates().get_template("page.html").render(screen=screen(shell))


def screen(shell: Shell) -> str:
    """Return the HTML of the screen, which replaces the old one after each command."""
    return _templates().get_template("screen.html").render(shell=shell, view=shell.view, data=shell.data)


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("site"))
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, auto_reload=False)
    templates.globals.update(now=NOW, lengths=LENGTHS, setting_at=setting_at)
    templates.filters.update(
        spelt=format_day,
        briefly=_short_time,
        day=date.fromisoformat,
        weeks=lambda day: calendar.Calendar().monthdatescalendar(day.year, day.month),
        months_on=lambda day, months: (day.replace(day=15) + timedelta(30 * months)).replace(day=1),
        hue=lambda name: zlib.crc32(name.encode()) % 360,
    )
    return templates


def _short_time(at: datetime) -> str:
    return f"{at:%H:%M}" if at.date() == NOW.date() else f"{at.day} {at:%b}"
