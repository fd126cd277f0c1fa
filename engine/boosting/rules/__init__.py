"""The update rules, one a file."""

from ...study import RuleName
from .discrete import Discrete
from .gentle import Gentle
from .gradient import Gradient
from .logit import Logit
from .real import Real
from .rule import Rule

RULES: dict[RuleName, Rule] = {
    "discrete": Discrete(),
    "real": Real(),
    "gentle": Gentle(),
    "logit": Logit(),
    "gradient": Gradient(),
}
