from gui.compare.differences import DifferencesPanel


def test_a_score_that_runs_backwards_gets_no_verdict_until_it_is_reversed(trained, answers):
    def add_age(direction):
        scores = trained.page("compare").adding.scores
        answers.give(direction)
        scores.setCurrentText("age")
        scores.activated.emit(scores.currentIndex())
        trained.wait()
        table = trained.panel(DifferencesPanel).table
        return " ".join(table.text(0, at) for at in range(len(table.cells.fields)))

    backwards = add_age("A lower risk, as with a chance of survival")
    assert "no verdict" in backwards and "0.001" not in backwards
    assert "no verdict" not in add_age("A higher risk")
