"""The user's language. Every sentence that people read passes through `tr` or `trn`.

Sentences are whole, with named places such as {count}, so that a translation can reorder them.
"""

import gettext
import io
import locale
import os
import re
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "zh": "简体中文"}  # each in itself
CATALOGUES = Path(__file__).parent / "locale"

_catalogue = gettext.NullTranslations()
_language, _is_asked = "en", False


def use_language(language: str, is_asked: bool = False) -> None:
    """One that `is_asked` for comes before the window's remembered choice."""
    global _catalogue, _language, _is_asked
    _language, _is_asked = language, is_asked
    _catalogue = gettext.NullTranslations() if language == "en" else _read_catalogue(language)


def present_language() -> str:
    return _language


def is_language_asked() -> bool:
    return _is_asked


def asked_language() -> str | None:
    asked = os.environ.get("SMO_GUI_LANGUAGE", "")[:2].lower()
    return asked if asked in LANGUAGES else None


def usual_language() -> str:
    is_simplified = re.match(
        r"zh(?![_-](TW|HK|MO|Hant))|Chinese \(Simplified", system_language(), re.I
    )
    return "zh" if is_simplified else "en"


@cache
def _read_catalogue(language: str) -> gettext.NullTranslations:
    """From its source, so that a checkout needs no build."""
    import polib

    return gettext.GNUTranslations(
        io.BytesIO(polib.pofile(CATALOGUES / f"{language}.po").to_binary())
    )


def tr(text: str, /, **values: object) -> str:
    translated = _catalogue.gettext(text) if text else ""
    return translated.format(**values) if values else translated


def trn(singular: str, plural: str, count: int, /, **values: object) -> str:
    """The form that suits `count`, which fills {count}."""
    return _catalogue.ngettext(singular, plural, count).format(count=count, **values)


def mark(text: str) -> str:
    """For a constant: it enters the catalogue here, and `tr` translates it when it is shown."""
    return text


def system_language() -> str:
    """Such as zh_CN. The variables come first, since they count even if no locale is installed."""
    named = filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")))
    return next(named, locale.setlocale(locale.LC_CTYPE))
