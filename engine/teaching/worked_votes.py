"""The stages of a worked round that differ by update rule: how a rule gets its votes."""

import math

from ..boosting.rules.discrete import LEAST_ERROR
from ..boosting.rules.rule import TIE
from ..language import tr
from .formulas import Line, WorkedStep, filled, worked_number
from .round_state import RoundState, WeighedLeaf


def alpha_stage(state: RoundState) -> WorkedStep:
    error = state.step.weighted_error
    text = tr("The smaller the error, the more say the rule gets. Its vote v is +α or −α.")
    if error < TIE:
        error = LEAST_ERROR
        text += " " + tr("An error of 0 would give it endless say, so a tiny one stands in.")
    numbers = filled("½ ln((1 − {e}) / {e})", e=error)
    lines = [Line("α", *_at_rate(state, "½ ln((1 − ε) / ε)", numbers), state.step.alpha)]
    for each in state.leaves:
        if each.leaf.is_missing:
            sign = "−" * (each.leaf.vote < 0)
            numbers = sign + filled(
                "{a} × {w} / ({w} + {s})",
                a=state.step.alpha,
                w=each.own + each.other,
                s=_smoothing(state, each),
            )
            formula = sign + "α × W / (W + s)"
            lines.append(Line("v", formula, numbers, each.leaf.vote, each.leaf.condition))
    if len(lines) > 1:
        text += " " + tr("A missing branch of weight W is shrunk by s, an average row's weight.")
    return WorkedStep(tr("Alpha"), text, tuple(lines))


def votes_stage(state: RoundState) -> WorkedStep:
    text = tr("Each branch casts its own vote, from its weight of class +1 (W⁺) and of −1 (W⁻).")
    if not state.lesson.recipe.rule.exponential:
        text += " " + tr(
            "C is the sum of 2 w (1 − r) over its rows, where r is the risk that a row had of the "
            "wrong class."
        )
    if any(_smoothing(state, each) for each in state.leaves):
        text += " " + tr("The small weight s shrinks a branch with few rows towards no effect.")
    return WorkedStep(tr("Votes"), text, tuple(_vote(state, each) for each in state.leaves))


def gap_stage(state: RoundState) -> WorkedStep:
    votes = [each.leaf.vote for each in state.leaves if not each.leaf.is_missing]
    if len(votes) < 2:
        votes = [each.leaf.vote for each in state.leaves]
    high, low = max(votes), min(votes)
    numbers = filled("({a} − {b}) / 2" if low >= 0 else "({a} + {b}) / 2", a=high, b=abs(low))
    # A side that no row takes has a vote too, which is not listed above.
    listed = math.isclose((high - low) / 2, state.step.alpha, abs_tol=1e-12)
    line = Line("α", tr("(highest v − lowest v) / 2"), numbers * listed, state.step.alpha)
    return WorkedStep(
        tr("Alpha"), tr("The rule's weight is half the gap between its votes."), (line,)
    )


def _vote(state: RoundState, each: WeighedLeaf) -> Line:
    smoothing = _smoothing(state, each)
    rule = state.lesson.recipe.rule
    template = rule.vote_formula(" + {s}" if smoothing else "")
    if abs(each.own - each.other) > rule.largest_vote * (each.hessian + smoothing):
        limit = "min({}, {})" if each.own > each.other else "max({}, −{})"
        template = limit.format(template, worked_number(rule.largest_vote))
    formula = template.format(p="W⁺", m="W⁻", c="C", s="s")
    numbers = filled(template, p=each.own, m=each.other, c=each.hessian, s=smoothing)
    return Line("v", *_at_rate(state, formula, numbers), each.leaf.vote, each.leaf.condition)


def _smoothing(state: RoundState, each: WeighedLeaf) -> float:
    """The weight of the made-up undecided rows in a leaf."""
    training, recipe = state.lesson.training, state.recipe
    rows = recipe.missing_prior_rows if each.leaf.is_missing else recipe.prior_rows
    return rows / len(training)


def _at_rate(state: RoundState, formula: str, numbers: str) -> tuple[str, str]:
    rate = state.recipe.learning_rate
    if rate == 1:
        return formula, numbers
    return tr("rate") + f" × {formula}", f"{worked_number(rate)} × {numbers}"
