"""What can change in the workspace."""

from enum import Flag, auto


class Change(Flag):
    OPENED = auto()  # another table or model took the place of the open work
    STUDY = auto()  # anything in the study but its operating point
    COHORT = auto()  # the table, or how it is read
    RUN = auto()  # a run began, grew, ended or was dropped
    ROUND = auto()  # the round that is asked for; the view follows a moment later
    VIEW = auto()  # the model on show, and its judged rows
    POINT = auto()  # costs, prevalence or cut-off; comes with every VIEW
    CASE = auto()  # the row that is open on the Predict page
    COMPARISON = auto()  # what the Compare page holds
    FILE = auto()  # the model file's name, or whether there is unsaved work


NOTHING = Change(0)
EVERYTHING = ~NOTHING
