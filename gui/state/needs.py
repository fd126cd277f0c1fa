"""What a page or panel needs before it can show anything, and how the user can supply it."""

from enum import Enum, auto

from engine.language import tr
from gui.state.workspace import Workspace


class Need(Enum):
    NOTHING = auto()
    COHORT = auto()  # workspace.cohort
    MODEL = auto()  # workspace.result, perhaps of a model that was opened without its data
    RUN = auto()  # workspace.result.run
    PREDICTIONS = auto()  # of the validation rows, or else workspace.result.training
    VALIDATION = auto()  # workspace.result.assessment and workspace.point


def next_step(workspace: Workspace, need: Need) -> str | None:
    """What to do to meet a need; None when it is met."""
    result = workspace.result
    met = {
        Need.NOTHING: True,
        Need.COHORT: workspace.cohort is not None,
        Need.MODEL: result is not None,
        Need.RUN: result is not None and result.run is not None,
        Need.PREDICTIONS: result is not None and bool(result.assessment or result.training),
        Need.VALIDATION: workspace.point is not None,
    }
    if met[need]:
        return None
    if result is not None and result.run is None and not workspace.training.running:
        if need in (Need.PREDICTIONS, Need.VALIDATION):
            return tr(
                "This model was opened without its data. Add a cohort on the Validate page, and "
                "examine it from there."
            )
        if workspace.project.update:
            return tr("An updated model is on show. Choose its run in the toolbar to see this.")
        return tr("This model was opened without its data. It can still explain and predict.")
    if workspace.cohort is None:
        return tr("Open a table or a sample to begin.")
    if workspace.training.running or workspace.evaluating:
        return tr("Training. The results appear here as soon as they are ready.")
    if result is None or result.run is None:
        if workspace.cohort.dataset is None:
            return tr("Choose the outcome on the Data page, then press Train.")
        return tr("Press Train to learn a model from this table.")
    if workspace.study.validation.scheme == "none":
        return tr("No rows were held out. Choose a validation in Settings, then train again.")
    return tr("Training was stopped before the model was validated. Train again to validate it.")
