import pytest

from engine.model.model import Feature, Model, Split
from engine.names import Naming
from engine.present.rules import leaves, rule_of, rule_text, vote_text
from engine.tables.dataset import Outcome

PULSE, GAPPY, WARD, SEEN, COST, ANAEMIA, SEX = range(7)
FEATURES = (
    Feature("pulse", "number", low=30, high=180),
    Feature("pH", "number", has_missing=True, low=1, high=8),
    Feature("ward", "category", levels=tuple("ABCDEFG"), has_rare=True),
    Feature("seen", "date", low=18_000, high=19_000),
    Feature("cost", "number", low=0, high=9e6),
    Feature("anaemia", "number", low=0, high=1, pair=(0, 1)),
    Feature("v3", "number", pair=(1, 2), naming=Naming("Sex", values=(("2", "female"),))),
)


def model_of(*classes):
    outcome = Outcome("outcome", classes, tuple((name,) for name in classes))
    return Model(FEATURES, outcome, "gentle", 1.0, (), (), (), False)


def split(feature, low, high, threshold=None, levels=None, missing=0.0):
    return Split(feature, low, high, missing, 0.0, threshold, levels)


@pytest.mark.parametrize(
    ("tree", "text"),
    [
        (split(PULSE, -1, 1, 55), "pulse above 55 → died"),
        (split(PULSE, 1, -1, 55), "pulse up to 55 → died"),
        (split(PULSE, -0.3, -0.1, 55), "pulse up to 55 → lived"),
        (split(PULSE, 1, 1, 55), "every case → died"),
        (split(PULSE, -1, -1), "every case → lived"),
        (split(GAPPY, -1, 1, 7, missing=0.5), "pH above 7, or missing → died"),
        (split(GAPPY, -1, -1, 7, missing=0.5), "pH missing → died"),
        (split(GAPPY, 1, 1, 7, missing=-0.5), "pH recorded → died"),
        (split(GAPPY, 1, -1, missing=-0.5), "pH recorded → died"),
        (split(WARD, 1, -1, levels=(0, 7)), "ward is A or (rare values) → died"),
        (split(WARD, -1, 1, levels=(0, 7)), "ward is neither A nor (rare values) → died"),
        (split(WARD, -1, 1, levels=(2,)), "ward is not C → died"),
        (split(ANAEMIA, -1, 1, 0.5), "anaemia = yes (1) → died"),
        (split(ANAEMIA, 1, -1, 0.0), "anaemia = no (0) → died"),
        (split(ANAEMIA, -1, 1, -0.1), "every case → died"),
        (split(SEX, -1, 1, 1.5), "Sex = female → died"),
        (split(PULSE, -1, 1, 55.123456), "pulse above 55.12 → died"),
        (split(SEEN, -1, 1, 18_262.5), "seen after 2020-01-01 → died"),
        (split(COST, -1, 1, 1_234_567.5), "cost above 1234567.5 → died"),
    ],
)
def test_a_stump_in_words(tree, text):
    assert rule_text(model_of("lived", "died"), tree) == text


def test_a_tree_asks_about_each_predictor_once():
    model = model_of("lived", "died")
    tree = split(PULSE, split(GAPPY, -1, -2, 7), split(PULSE, 3, 1, 90), 55)
    assert [leaf.condition for leaf in leaves(model, tree)] == [
        "pulse up to 55 and pH up to 7",
        "pulse up to 55 and pH above 7",
        "pulse up to 55 and pH missing",
        "pulse above 55 up to 90",
        "pulse above 90",
    ]
    assert rule_text(model, tree) == "pulse above 55 up to 90 → died"


def test_a_trees_leaf_lists_all_its_categories_in_brackets():
    tree = split(WARD, -1, split(PULSE, 1, 2, 90), levels=(0, 5, 6, 7))
    last = list(leaves(model_of("lived", "died"), tree))[-1]
    assert last.condition == "(ward is B or C or D or E) and pulse above 90"


def test_a_leaf_that_no_case_can_reach_is_left_out():
    tree = split(GAPPY, split(GAPPY, 1, 9, 7), -1, 3)
    conditions = [leaf.condition for leaf in leaves(model_of("lived", "died"), tree)]
    assert conditions == ["pH up to 3", "pH above 3", "pH missing"]


def test_a_rule_parts_into_predictor_condition_and_vote():
    rule = rule_of(model_of("0", "1"), split(WARD, -1, 1, levels=(2,)))
    assert (rule.predictor, rule.condition, rule.vote) == ("ward", "is not C", "outcome = 1")


def test_many_classes_stand_against_the_rest():
    model = model_of("mild", "moderate", "severe")
    assert rule_text(model, split(PULSE, -1, 1, 55), 2) == "pulse above 55 → severe"
    assert vote_text(model, -0.25, 0) == "not mild (−0.25)"
