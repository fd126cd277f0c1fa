"""The stages of a worked round that differ by update rule: how a rule gets its votes."""

import math

from ..boosting.rules import RULES
from ..boosting.rules.discrete import LEAST_ERROR
from ..boosting.rules.logit import LARGEST_VOTE
from ..boosting.rules.rule import TIE
from ..language import tr
from ..training.recipe import make_recipe
from .formulas import Line, Stage, filled, number_text
from .moment import Moment, WeighedLeaf


def alpha_stage(moment: Moment) -> Stage:
    error = moment.step.weighted_error
    text = tr("The smaller the error, the more say the rule gets. Its vote v is +α or −α.")
    if error < TIE:
        error = LEAST_ERROR
        text += " " + tr("An error of 0 would give it endless say, so a tiny one stands in.")
    numbers = filled("½ ln((1 − {e}) / {e})", e=error)
    lines = [Line("α", *_at_rate(moment, "½ ln((1 − ε) / ε)", numbers), moment.step.alpha)]
    for each in moment.leaves:
        if each.leaf.is_missing:
            sign = "−" * (each.leaf.vote < 0)
            numbers = sign + filled(
                "{a} × {w} / ({w} + {s})",
                a=moment.step.alpha,
                w=each.own + each.other,
                s=_smoothing(moment, each),
            )
            formula = sign + "α × W / (W + s)"
            lines.append(Line("v", formula, numbers, each.leaf.vote, each.leaf.condition))
    if len(lines) > 1:
        text += " " + tr("A missing branch of weight W is shrunk by s, an average row's weight.")
    return Stage(tr("Alpha"), text, tuple(lines))


def votes_stage(moment: Moment) -> Stage:
    text = tr("Each branch casts its own vote, from its weight of class +1 (W⁺) and of −1 (W⁻).")
    if not RULES[moment.model.rule].exponential:
        text += " " + tr(
            "C is the sum of 2 w (1 − r) over its rows, where r is the risk that a row had of the "
            "wrong class."
        )
    if any(_smoothing(moment, each) for each in moment.leaves):
        text += " " + tr("The small weight s shrinks a branch with few rows towards no effect.")
    return Stage(tr("Votes"), text, tuple(_vote(moment, each) for each in moment.leaves))


def gap_stage(moment: Moment) -> Stage:
    votes = [each.leaf.vote for each in moment.leaves if not each.leaf.is_missing]
    if len(votes) < 2:
        votes = [each.leaf.vote for each in moment.leaves]
    high, low = max(votes), min(votes)
    numbers = filled("({a} − {b}) / 2" if low >= 0 else "({a} + {b}) / 2", a=high, b=abs(low))
    # A side that no row takes has a vote too, which is not listed above.
    listed = math.isclose((high - low) / 2, moment.step.alpha, abs_tol=1e-12)
    line = Line("α", tr("(highest v − lowest v) / 2"), numbers * listed, moment.step.alpha)
    return Stage(tr("Alpha"), tr("The rule's say is half the gap between its votes."), (line,))


def _vote(moment: Moment, each: WeighedLeaf) -> Line:
    smoothing = _smoothing(moment, each)
    plus = " + {s}" if smoothing else ""
    template = "({p} − {m}) / ({c} + {s})" if smoothing else "({p} − {m}) / {c}"
    if moment.model.rule == "real":
        template = "½ ln(({p} + {s}/2) / ({m} + {s}/2))"
    elif moment.model.rule == "gentle":
        template = "({p} − {m}) / ({p} + {m}" + plus + ")"
    elif abs(each.own - each.other) > LARGEST_VOTE * (each.curvature + smoothing):
        limit = "min({}, {})" if each.own > each.other else "max({}, −{})"
        template = limit.format(template, number_text(LARGEST_VOTE))
    formula = template.format(p="W⁺", m="W⁻", c="C", s="s")
    numbers = filled(template, p=each.own, m=each.other, c=each.curvature, s=smoothing)
    return Line("v", *_at_rate(moment, formula, numbers), each.leaf.vote, each.leaf.condition)


def _smoothing(moment: Moment, each: WeighedLeaf) -> float:
    """The weight of the made-up undecided rows in a leaf."""
    training, method = moment.lesson.training, moment.lesson.study.method
    recipe = make_recipe(method, training, judged=True)
    rows = recipe.missing_prior_rows if each.leaf.is_missing else recipe.prior_rows
    return rows / len(training)


def _at_rate(moment: Moment, formula: str, numbers: str) -> tuple[str, str]:
    rate = moment.model.learning_rate
    if rate == 1:
        return formula, numbers
    return tr("rate") + f" × {formula}", f"{number_text(rate)} × {numbers}"
