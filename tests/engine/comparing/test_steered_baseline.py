from engine.project_comparison import compare_project
from engine.study import DataChoices, Method, Study
from tests.drift import write_drifted
from tests.projects import project_of, with_run


def test_a_baseline_says_that_it_is_not_held_to_the_models_limit(tmp_path):
    write_drifted(path := tmp_path / "ward.csv", 300, seed=1)
    choices = DataChoices(str(path), outcome="outcome", events=("died",))
    project = with_run(project_of(Study(choices, Method(rounds=5, max_predictors=1))))
    project = project.comparing(("logistic",), ())
    comparison = compare_project(project, project.result(), every_pair=False).comparison
    count = len(project.cohort.dataset.predictors)
    assert comparison.performances[1].entry.notes == (
        f"It was given all {count} candidate predictors, with no directions.",
    )
