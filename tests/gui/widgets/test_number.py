import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QToolTip

from gui.widgets.fields import Number

EARLIER = 7


@pytest.mark.parametrize(
    ("locale", "typed", "value"),
    [
        ("en_US", "1,000", 1000),
        ("en_US", "12,345.5", 12345.5),
        ("en_US", "1.000", 1),
        ("en_US", "2,5", 2.5),
        ("en_US", "1,00,0", EARLIER),
        ("de_DE", "1.000", 1000),
        ("de_DE", "1,000", 1),
        ("de_DE", "0.125", 0.125),
        ("fr_FR", "1 000", 1000),
        ("fr_FR", "1.000", EARLIER),
        ("de_CH", "1,000", EARLIER),
        ("en_US", "2000000", EARLIER),
        ("en_US", "nan", EARLIER),
    ],
)
def test_a_number_follows_the_locale_or_is_refused(qtbot, monkeypatch, locale, typed, value):
    said = []
    monkeypatch.setattr(QToolTip, "showText", lambda _at, text, _owner: said.append(text))
    field = Number(0, 1e6, decimals=6)
    qtbot.addWidget(field)
    field.setLocale(QLocale(locale))
    field.setValue(EARLIER)
    field.selectAll()
    qtbot.keyClicks(field, typed)
    qtbot.keyClick(field, Qt.Key.Key_Return)
    assert (field.value(), bool(said)) == (value, value == EARLIER)
