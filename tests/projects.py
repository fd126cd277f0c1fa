"""Projects made without a window."""

from contextlib import contextmanager
from unittest import mock

from engine.project import Project
from engine.tables.cohort import open_cohort
from engine.training.trainer import train_to_the_end


def project_of(study):
    return Project.of_table(study, open_cohort(study.data))


def with_run(project):
    run = train_to_the_end(project.cohort, project.study)
    return project.begun_training().grown(run).ended_training()


@contextmanager
def without_training():
    """Fail if anything is boosted or fitted inside."""
    with (
        mock.patch("engine.training.stage.boost", side_effect=AssertionError),
        mock.patch("engine.project_comparison.baseline_risks", side_effect=AssertionError),
    ):
        yield
