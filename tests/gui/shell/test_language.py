from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMessageBox

from engine.language import language
from engine.samples import samples


def test_a_chosen_language_waits_for_the_next_start_and_says_so_in_both(trained, window):
    project, menu = window.workspace.project, window.commands["language"].menu()
    menu.aboutToShow.emit()
    chinese = menu.actions()[-1]
    assert "machine translation" in chinese.text()
    chinese.trigger()
    box = window.findChild(QMessageBox)
    assert "next starts" in box.text() and "下次启动" in box.text()
    box.accept()
    assert (QSettings().value("language"), language()) == ("zh_CN", "en")
    assert window.workspace.project is project


def test_a_sample_that_was_only_trained_is_left_without_a_question(user, window):
    five, ten = (one for one in samples() if one.title in ("Five points", "Ten points"))
    window.documents.open_sample(five)
    user.wait()
    user.do("train")
    window.documents.open_sample(ten)
    user.wait()
    assert window.workspace.study.data.path == ten.study.data.path
