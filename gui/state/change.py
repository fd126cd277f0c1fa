"""What can change in the workspace."""

from enum import Flag, auto


class Change(Flag):
    OPENED = auto()  # another table, project or model took the place of the open work
    STUDY = auto()  # anything in the study but its operating point
    COHORT = auto()  # the table, or how it is read
    RUN = auto()  # a run began, grew or ended, or another is on show
    ROUND = auto()  # the round that is asked for; the result follows a moment later
    RESULT = auto()  # the model on show, and its validation rows
    POINT = auto()  # costs, prevalence or cut-off; comes with every RESULT
    CASE = auto()  # the row that is open on the Predict page
    COMPARISON = auto()  # what the Compare page holds
    CHECKUP = auto()  # what the Validate page holds
    FILE = auto()  # the project's name, or whether there is unsaved work


NOTHING = Change(0)
EVERYTHING = ~NOTHING
