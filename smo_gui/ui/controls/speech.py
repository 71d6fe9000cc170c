"""Putting Qt into a language, if there is a font to show it in."""

from PySide6.QtCore import QLibraryInfo, QTranslator
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from smo_gui.language import use_language

# It is shown only in English, since nothing else can be.
NO_FONT = (
    "No Chinese font is installed, so this stays in English. Install one, such as Noto Sans CJK "
    "(fonts-noto-cjk on Debian or Ubuntu), and start again."
)


def can_show(language: str) -> bool:
    return language == "en" or bool(
        QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese)
    )


def speak(language: str) -> str:
    """Returns why it stays in English, if it must."""
    application, is_possible = QApplication.instance(), can_show(language)
    assert application is not None
    use_language(language if is_possible else "en")
    for translator in application.findChildren(QTranslator):
        application.removeTranslator(translator)
    if language == "zh" and is_possible:  # for Qt's own buttons and dialogs
        translator = application.findChild(QTranslator) or QTranslator(application)
        translator.load(
            "qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        )
        application.installTranslator(translator)
    return "" if is_possible else NO_FONT
