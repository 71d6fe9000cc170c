"""Turning bytes into text."""

import codecs
import locale
import re

lazy import chardet

from smo_gui.data.errors import InputError
from smo_gui.language import system_language, tr

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# A few such words among many numbers pass for Thai or Arabic, unless the choice is narrowed.
_CODE_PAGES = {
    r"zh[_-](TW|HK|MO|Hant)|cp950": "big5",
    r"zh|cp936": "gb18030",
    r"ja|cp932": "cp932",
    r"ko(?![a-z])|cp949": "cp949",
}


def is_unicode(encoding: str) -> bool:
    return codecs.lookup(encoding).name.startswith(("ascii", "utf"))


def _system_code_page() -> str | None:
    signs = (system_language(), locale.getencoding())
    return next(
        (page for sign, page in _CODE_PAGES.items() if any(re.match(sign, s) for s in signs)), None
    )


def decode_text(
    data: bytes, encoding: str | None = None, likely: str | None = None
) -> tuple[str, str]:
    """The text, and the encoding that was used. `likely` is that of a kindred file."""
    try:
        encoding = encoding or _detect(data, likely)
        return data.decode(encoding), encoding
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            tr(
                "line {line} is not {name} text. Choose another encoding.",
                line=line,
                name=encoding,
            )
        ) from error
    except InputError:
        raise
    except (LookupError, ValueError) as error:
        raise InputError(
            tr("{name!r} is not a text encoding that can read it.", name=encoding or likely)
        ) from error


def _detect(data: bytes, likely: str | None) -> str:
    legacy = likely if likely and not is_unicode(likely) else _system_code_page()
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,  # its only accent may be in the last row
        prefer_superset=False,
        encoding_era=chardet.EncodingEra.ALL if legacy else chardet.EncodingEra.MODERN_WEB,
        include_encodings=(*_UNICODE, legacy) if legacy else None,
        no_match_encoding=legacy or "cp1252",
    )["encoding"]
    if found is None:
        raise InputError(tr("it is neither text nor a known format. Save it as UTF-8 text."))
    return found
