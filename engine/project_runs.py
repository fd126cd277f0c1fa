"""Adding to a kept run what was worked out for it on request."""

from dataclasses import replace
from typing import Any

from .project import Project
from .training.run import Run


def with_findings(project: Project, run: Run, **findings: Any) -> Project:
    """`findings` are fields of a run. It may have been packed or relabelled since it was asked."""
    runs = (
        replace(kept, run=replace(kept.run, **findings))
        if kept.run.inner_folds is run.inner_folds
        else kept
        for kept in project.runs
    )
    return replace(project, runs=tuple(runs))
