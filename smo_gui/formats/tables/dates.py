"""Reading dates from text, well enough to recognise a column of them and to put it in order."""

import re
from collections.abc import Sequence
from datetime import date

import numpy as np

from smo_gui.data.dataset import Floats

# strptime would take the months' names from the system's locale, so they are spelled out here.
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_YEAR, _SHORT_YEAR = r"(?P<year>[12]\d{3})", r"(?P<year>[12]\d{3}|\d\d)"
_TIME = (
    r"(?:[T ,]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[AP]M)? ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
_FORMS = [
    re.compile(_WEEKDAY + form + _TIME, re.IGNORECASE)
    for form in (
        rf"{_YEAR}(?:[-/.年]| ?M)(?P<month>\d\d?)(?:[-/.月](?P<day>\d\d?)日?|月)?",
        rf"{_YEAR}[- ]{_MONTH}(?:[- ](?P<day>\d\d?))?",
        rf"{_YEAR}[- ]?Q(?P<quarter>[1-4])",
        rf"{_YEAR}[- ]?W(?P<week>\d\d?)",
        rf"Q(?P<quarter>[1-4])[- ]{_YEAR}",
        rf"(?P<day>\d\d?)[- /]?{_MONTH}[- /]?{_SHORT_YEAR}",
        rf"{_MONTH} (?P<day>\d\d?),? {_YEAR}",
        rf"{_MONTH}[- ]{_SHORT_YEAR}",
        rf"(?P<month>\d\d?)/{_YEAR}",
        rf"(?P<one>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark){_SHORT_YEAR}",
    )
]
_SAMPLE_SIZE = 30
_DAYS_IN_CENTURY = 36_525


def _day_number(text: str, is_day_first: bool) -> float:
    """Return the days since the year 1, or NaN if the text is no date. Time zones are ignored."""
    if re.match(r"\d\d?:\d\d", text):  # A time of day alone is taken to be on any one day.
        text = f"2000-01-01 {text}"
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if match is None:
        return np.nan
    parts = {name: value.lower() for name, value in match.groupdict().items() if value}
    if "one" in parts:
        first, second = parts["one"], parts["other"]
        parts["day"], parts["month"] = (first, second) if is_day_first else (second, first)
    year, month = (
        int(parts["year"]),
        parts.get("month") or str(3 * int(parts.get("quarter", 1)) - 2),
    )
    if year < 100:  # This is POSIX's rule for two digits.
        year += 2000 if year < 69 else 1900
    try:
        number = int(month) if month.isdecimal() else _MONTHS.index(month) + 1
        day = date(year, number, int(parts.get("day", 1))).toordinal()
        if "week" in parts:
            day = date.fromisocalendar(year, int(parts["week"]), 1).toordinal()
    except ValueError:
        return np.nan
    hour = float(parts.get("hour", 0))
    if "half" in parts:
        hour = hour % 12 + (12 if parts["half"] == "pm" else 0)
    minutes = float(parts.get("minute", 0)) + float(parts.get("second", 0)) / 60
    return day + (hour + minutes / 60) / 24


def day_numbers(texts: Sequence[str], is_day_first: bool) -> Floats:
    """Return each text's date as a number of days, or NaN. `is_day_first` settles 01/02/2024."""
    numbers = {text: _day_number(text, is_day_first) for text in set(texts)}
    days = np.array([numbers[text] for text in texts], float)
    known = np.unique(days[np.isfinite(days)])
    if len(known) < 2 or any(re.search(r"\d{4}", text) for text in numbers):
        return days
    # Years of two digits begin after the longest stretch of the century that has no date.
    gaps = np.diff(known, append=known[0] + _DAYS_IN_CENTURY)
    return np.where(days > known[gaps.argmax()], days - _DAYS_IN_CENTURY, days)


def is_in_order(times: Floats) -> bool:
    """Return whether the times rise or fall through the file, but for a few slips."""
    steps = np.diff(times[np.isfinite(times)])
    rises, falls = int(np.sum(steps > 0)), int(np.sum(steps < 0))
    return max(rises, falls) > 0 and 50 * min(rises, falls) <= max(rises, falls)


def read_dates(texts: Sequence[str], example: str) -> tuple[Floats, Floats | None]:
    """Return the day numbers, and another reading of them if 01/02/2024 leaves their order open."""
    first = day_numbers(texts, is_day_first=True)
    if not re.match(r"\d\d?[-/.]\d\d?[-/.]", example):
        return first, None
    second = day_numbers(texts, is_day_first=False)
    if np.isnan(first).sum() != np.isnan(second).sum():
        return min(first, second, key=lambda days: np.isnan(days).sum()), None
    best, other = (second, first) if is_in_order(second) else (first, second)
    order, other_order = (np.argsort(days, kind="stable") for days in (best, other))
    return best, None if np.array_equal(order, other_order) else other


def look_like_dates(texts: Sequence[str]) -> bool:
    """Return whether nearly all of a sample of the texts are dates."""
    sample = texts[:: len(texts) // _SAMPLE_SIZE + 1]
    counts = (np.isfinite(day_numbers(sample, order)).sum() for order in (True, False))
    return any(count > 0.8 * len(sample) for count in counts)
