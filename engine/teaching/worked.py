"""One round worked through: each formula, this round's numbers put into it, and the result."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..boosting.rules import RULES
from ..language import tr
from ..model.words import class_names, rule_text
from ..training.recipe import make_recipe
from .moment import Moment, WeighedLeaf

_MOST_TERMS = 6
_LEAST_ERROR = 1e-16
_NO_ERROR = 1e-12
_LARGEST_NEWTON_STEP = 2


@dataclass(frozen=True)
class Line:
    """It reads "name = formula = numbers = value". The value is the one that training recorded."""

    name: str
    formula: str
    numbers: str
    value: float
    remark: str = ""

    @property
    def text(self) -> str:
        parts = self.name, self.formula, self.numbers, number_text(self.value)
        return " = ".join(dict.fromkeys(part for part in parts if part))


@dataclass(frozen=True)
class Stage:
    title: str
    explanation: str
    lines: tuple[Line, ...] = ()


def work_through(moment: Moment) -> list[Stage]:
    rule = RULES[moment.model.rule]
    stages = [_rule(moment), _error(moment)]
    stages += [_votes(moment), _gap(moment)] if rule.confident else [_alpha(moment)]
    stages += [_normaliser(moment), _rescaled(moment)] if rule.exponential else [_residual(moment)]
    if not moment.lesson.caveat:
        return stages
    # Sums of weights that training never used would not lead to the values that it recorded.
    return [
        replace(stage, lines=tuple(replace(line, numbers="") for line in stage.lines))
        for stage in stages
    ]


def number_text(value: float) -> str:
    """Four decimals, as the textbooks print them, or four digits of a small number."""
    text = f"{value:.4f}".rstrip("0").rstrip(".") if abs(value) >= 0.1 else f"{value + 0.0:.4g}"
    return text.replace("-", "−")


def _filled(template: str, **values: float) -> str:
    return template.format(**{name: number_text(value) for name, value in values.items()})


def _at_rate(moment: Moment, formula: str, numbers: str) -> tuple[str, str]:
    rate = moment.model.learning_rate
    if rate == 1:
        return formula, numbers
    return tr("rate") + f" × {formula}", f"{number_text(rate)} × {numbers}"


def _rule(moment: Moment) -> Stage:
    own, rest = class_names(moment.model, moment.booster)
    text = tr(
        "Each row has a weight w, and the weights sum to 1. Its class y is +1 for “{own}” and −1 "
        "for “{rest}”. The best rule found was: {rule}."
    ).format(own=own, rest=rest, rule=rule_text(moment.model, moment.step.tree, moment.booster))
    if moment.lesson.study.method.resample:
        text += " " + tr("It was sought among rows drawn by their weights, and is weighed on all.")
    return Stage(tr("The rule"), text)


def _error(moment: Moment) -> Stage:
    weights = moment.before[moment.rule_is_wrong]
    terms = ""
    # Equal weights are gathered, which keeps the first rounds of a large table readable too.
    if len(np.unique(weights[:200].astype(np.float32))) <= _MOST_TERMS and moment.step.alpha:
        distinct, counts = np.unique(weights.astype(np.float32), return_counts=True)
        if len(distinct) <= _MOST_TERMS:
            pairs = zip(counts.tolist(), map(number_text, distinct.tolist()), strict=True)
            terms = " + ".join(f"{count} × {w}" if count > 1 else w for count, w in pairs)
    text = tr("Add up the weights of the rows that the rule gets wrong: {wrong:,} of {rows:,}.")
    return Stage(
        tr("Weighted error"),
        text.format(wrong=len(weights), rows=len(moment.before)),
        (Line("ε", "Σ w", terms, moment.step.weighted_error),),
    )


def _alpha(moment: Moment) -> Stage:
    error = moment.step.weighted_error
    text = tr("The smaller the error, the more say the rule gets. Its vote v is +α or −α.")
    if error < _NO_ERROR:
        error = _LEAST_ERROR
        text += " " + tr("An error of 0 would give it endless say, so a tiny one stands in.")
    numbers = _filled("½ ln((1 − {e}) / {e})", e=error)
    lines = [Line("α", *_at_rate(moment, "½ ln((1 − ε) / ε)", numbers), moment.step.alpha)]
    for each in moment.leaves:
        if each.leaf.is_missing:
            sign = "−" * (each.leaf.vote < 0)
            numbers = sign + _filled(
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


def _votes(moment: Moment) -> Stage:
    text = tr("Each branch casts its own vote, from its weight of class +1 (W₊) and of −1 (W₋).")
    if not RULES[moment.model.rule].exponential:
        text += " " + tr(
            "C is the sum of 2 w (1 − r) over its rows, where r is the risk that a row had of the "
            "wrong class."
        )
    if any(_smoothing(moment, each) for each in moment.leaves):
        text += " " + tr("The small weight s shrinks a branch with few rows towards no effect.")
    return Stage(tr("Votes"), text, tuple(_vote(moment, each) for each in moment.leaves))


def _vote(moment: Moment, each: WeighedLeaf) -> Line:
    smoothing = _smoothing(moment, each)
    plus = " + {s}" if smoothing else ""
    template = "({p} − {m}) / ({c} + {s})" if smoothing else "({p} − {m}) / {c}"
    if moment.model.rule == "real":
        template = "½ ln(({p} + {s}/2) / ({m} + {s}/2))"
    elif moment.model.rule == "gentle":
        template = "({p} − {m}) / ({p} + {m}" + plus + ")"
    elif abs(each.own - each.other) > _LARGEST_NEWTON_STEP * (each.curvature + smoothing):
        limit = "min({}, {})" if each.own > each.other else "max({}, −{})"
        template = limit.format(template, _LARGEST_NEWTON_STEP)
    formula = template.format(p="W₊", m="W₋", c="C", s="s")
    numbers = _filled(template, p=each.own, m=each.other, c=each.curvature, s=smoothing)
    return Line("v", *_at_rate(moment, formula, numbers), each.leaf.vote, each.leaf.condition)


def _smoothing(moment: Moment, each: WeighedLeaf) -> float:
    """The weight of the made-up undecided rows in a leaf."""
    training, method = moment.lesson.training, moment.lesson.study.method
    rows = make_recipe(method, training, judged=True).prior_rows
    return (rows + (each.leaf.is_missing or method.rule == "real")) / len(training)


def _gap(moment: Moment) -> Stage:
    votes = [each.leaf.vote for each in moment.leaves if not each.leaf.is_missing]
    if len(votes) < 2:
        votes = [each.leaf.vote for each in moment.leaves]
    high, low = max(votes), min(votes)
    numbers = _filled("({a} − {b}) / 2" if low >= 0 else "({a} + {b}) / 2", a=high, b=abs(low))
    # A side that no row takes has a vote too, which is not listed above.
    listed = math.isclose((high - low) / 2, moment.step.alpha, abs_tol=1e-12)
    line = Line("α", tr("(highest v − lowest v) / 2"), numbers * listed, moment.step.alpha)
    return Stage(tr("Alpha"), tr("The rule's say is half the gap between its votes."), (line,))


def _normaliser(moment: Moment) -> Stage:
    step, leaves = moment.step, moment.leaves
    assert step.normaliser is not None
    formula, numbers = "Σ w exp(−y v)", ""
    if moment.model.rule == "discrete" and not any(each.leaf.is_missing for each in leaves):
        template = "(1 − {e}) × exp(−{a}) + {e} × exp({a})"
        formula = "(1 − ε) exp(−α) + ε exp(α)"
        numbers = _filled(template, e=step.weighted_error, a=step.alpha)
    elif 2 * len(leaves) <= _MOST_TERMS:
        terms = [(each.own, -each.leaf.vote) for each in leaves]
        terms += [(each.other, each.leaf.vote) for each in leaves]
        numbers = " + ".join(_filled("{w} × exp({v})", w=w, v=v) for w, v in terms if w)
    lines = [Line("Z", formula, numbers, step.normaliser)]
    rounds = moment.model.rounds
    if rounds[-1].bound is not None:
        earlier = rounds[-2].bound if len(rounds) > 1 else None
        product = _filled("{b} × {z}", b=earlier, z=step.normaliser) if earlier else ""
        remark = tr("The training error cannot be higher than this")
        formula = tr("the bound before × Z")
        lines.append(Line(tr("bound"), formula, product, rounds[-1].bound, remark))
    text = tr("Each weight is multiplied by exp(−y v). Z is what they then add up to.")
    return Stage(tr("Normaliser"), text, tuple(lines))


def _rescaled(moment: Moment) -> Stage:
    text = tr("Dividing by Z makes them sum to 1 again. The rule's mistakes now weigh more.")
    lines = []
    for row, remark in _examples(moment):
        numbers = _filled(
            "{w} × exp({v}) / {z}",
            w=moment.before[row],
            v=moment.votes[row] * (-1 if moment.is_own[row] else 1),
            z=moment.step.normaliser or 1,
        )
        lines.append(Line("w′", "w exp(−y v) / Z", numbers, float(moment.after[row]), remark))
    return Stage(tr("New weights"), text, tuple(lines))


def _residual(moment: Moment) -> Stage:
    text = tr(
        "The vote is added to each row's score F. A row then weighs the risk that it still has of "
        "the wrong class, and T, the total of those risks, makes the weights sum to 1."
    )
    exponents = 2 * np.where(moment.is_own, 1, -1) * moment.scores[moment.booster]
    cases = moment.lesson.training.weights
    top = int(moment.after.argmax())
    shares = {
        row: (1.0 if cases is None else cases[row]) for row in (top, *dict(_examples(moment)))
    }
    total = shares[top] / (1 + np.exp(min(exponents[top], 300))) / moment.after[top]
    formula = ("1" if cases is None else tr("case weight")) + " / (1 + exp(2 y F)) / T"
    lines = []
    for row, remark in _examples(moment):
        numbers = _filled("{c} / (1 + exp({f})) / {t}", c=shares[row], f=exponents[row], t=total)
        lines.append(Line("w′", formula, numbers, float(moment.after[row]), remark))
    return Stage(tr("New weights"), text, tuple(lines))


def _examples(moment: Moment) -> list[tuple[int, str]]:
    """The first row that the rule gets right, and the first that it gets wrong."""
    wrong, places = moment.rule_is_wrong, moment.lesson.training.rows
    kinds = (
        (~wrong, tr("Row {row}, which it gets right")),
        (wrong, tr("Row {row}, which it gets wrong")),
    )
    firsts = [(int(marked.argmax()), text) for marked, text in kinds if marked.any()]
    return [(row, text.format(row=places[row] + 1)) for row, text in firsts]
