"""What a column's name suggests about it. Its values usually decide."""

import re

# Subjects and clusters are things that often have several rows.
_SUBJECT = (
    r"subject|u?subj|patient|participant|person|individual|respondent|child|animal|speaker"
    r"|rat|mouse|chick|cow|pig|dog|bird|mrn|患者|病人|受试者"
)
_CLUSTER = (
    r"customer|client|user|student|teacher|employee|player|family|household|litter|brood|cluster"
    r"|school|hospital|clinic|firm|company|store|device|machine|name|姓名"
)
_NUMBER = r"[ _.-]?(id|no|nr|num|number|code|name|编号|姓名)\.?"
_ID = (
    r"id|idx|index|no\.?|nr\.?|#|row|row[ _.]?(names?|num|number)|unnamed: 0|编号|序号"
    rf"|.*[ _.-]id|id[ _.-].*|({_SUBJECT}|{_CLUSTER}|id){_NUMBER}|(p|pt|pat|s|u|hh|fam)id"
)
# Words such as lipid and paid are no IDs.
_WORDS_IN_ID = r".*(ac|lip|pa|aa|[ao]l|[gb]r|flu|qu|hum|rap|o|cov|b)id|(.*[ _.-])?[dkma]id"
_SERIAL = (
    r"(?i:(.*[ _.-])?(no|nr|num|number|serial|code)\.?|.*#|.*号)|.*[a-z](No|Nr|Num|Number|Code)"
)
_QUANTITY = (
    r"year|age|dose|depth|distance|temp(erature)?|size|length|width|height|weight|speed|angle|年龄"
)


def _is(pattern: str, name: str) -> bool:
    return bool(re.fullmatch(pattern, name, re.IGNORECASE))


def is_id(name: str) -> bool:
    """Return whether it is plainly an ID's name, such as `id`, `User ID` or `patient_no`."""
    return _is(_ID, name) or bool(re.fullmatch(r".*[a-z]I[dD]", name))


def ends_in_id(name: str) -> bool:
    """Return whether it may be an ID's name that is written as one word, such as `distid`."""
    return _is(r"(.*[ _.-])?[a-z]+id", name) and not _is(_WORDS_IN_ID, name)


def is_serial(name: str) -> bool:
    """Return whether it names a serial number or else a count, such as `sample_no`."""
    return bool(re.fullmatch(_SERIAL, name))


def is_bare_id(name: str) -> bool:
    """Return whether it names an ID without saying of what. That is usually a subject."""
    return _is(r"id|no\.?|nr\.?|编号", name)


def is_subject(name: str) -> bool:
    """Return whether it names the subject of a study, such as `Patient` or `subject_id`."""
    return _is(rf"({_SUBJECT})({_NUMBER})?", name)


def is_cluster(name: str) -> bool:
    """Return whether it names a cluster, such as `school`, which may also be years of schooling."""
    return _is(_CLUSTER, name)


def is_quantity(name: str) -> bool:
    """Return whether it names something that a designed table may have one row for each of."""
    return _is(_QUANTITY, name)


def is_date(name: str) -> bool:
    """Return whether it names a date, even if the dates are written as numbers."""
    return _is(r"(.*[ _.])?(date|datetime|timestamp)|日期", name)


def is_year(name: str) -> bool:
    """Return whether it names the year of the calendar."""
    return _is(r"(.*[ _.])?(year|yr)|年份?", name)


def mentions_year(name: str) -> bool:
    """Return whether it may name a year, as `iyear` does, or a number of years."""
    return _is(r".*(year|yr|season).*", name)


def is_period(name: str) -> bool:
    """Return whether it names a time or else a duration, such as `week`."""
    return _is(r"time|t|period|quarter|month|week|day|时间", name)
