"""The user's language. Every sentence that people read passes through `tr` or `trn`.

Sentences are whole, with named places such as {count}, so that a translation can reorder them.
"""

import gettext
import locale
import os

_catalogue = gettext.NullTranslations()


def use_catalogue(catalogue: gettext.NullTranslations) -> None:
    global _catalogue
    _catalogue = catalogue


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
