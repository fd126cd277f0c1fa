"""Project files that a release wrote. The expected values are that release's."""

import json
from pathlib import Path

import pytest

from engine.project_comparison import compare_project
from engine.project_file import read_project
from engine.project_validation import check_up
from tests.projects import with_run, without_training

FOLDER = Path(__file__).parents[1] / "released" / "project-1"


def what_it_shows(project):
    result = project.result()
    compared = compare_project(project, result, every_pair=False).comparison.performances
    appraisals = check_up(project).appraisals
    return {
        "event": result.event,
        "cutoff": result.cutoff,
        "predictors": ", ".join(feature.label for feature in result.model.features),
        "risk groups": str(result.operating.risk_groups.boundaries),
        "subgroups": ", ".join(project.subgroups),
        "first run": project.runs[0].name,
        "refits": len(result.run.refits),
        "sizes": len(result.run.size_curve),
        **{f"AUC {at}": one.metrics["auc"].value for at, one in enumerate(compared)},
        **{
            f"mean risk {at}": one.result.predictions.risks[..., 1].mean()
            for at, one in enumerate(appraisals)
        },
    }


def test_it_opens_whole_without_training():
    with without_training():
        project = read_project(FOLDER / "study.stumpwise-project")
        found = what_it_shows(project)
    assert found == pytest.approx(json.loads((FOLDER / "expected.json").read_text()))
    assert not project.stale


def test_its_study_can_go_on():
    project = read_project(FOLDER / "study.stumpwise-project")
    assert len(with_run(project).result().predictions.rows) == 220
