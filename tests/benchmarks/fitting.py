"""200 rounds from arrays in memory, binning included, against the compiled boosters."""

from functools import partial

import catboost
import lightgbm
import xgboost
from msgspec.structs import replace
from sklearn.ensemble import AdaBoostClassifier, HistGradientBoostingClassifier

from engine.boosting.threads import THREADS
from engine.model.scoring import risks
from engine.study import PRESETS, Study
from engine.tables.table import Column
from tests.benchmarks.common import best_of, fit_model, fresh_table, show
from tests.tables import dataset_of

ROUNDS = 200
METHOD = replace(PRESETS["textbook"], thresholds="quantile", rounds=ROUNDS, target_error=None)
SIZES = [(1_000_000, 50, 4), (100_000, 50, 2), (10_000, 30, 1.5), (300, 22, 1)]
# On 100,000 x 50 unless they say otherwise: the table, then the method.
JOBS = {
    "wide, 500 x 20,000": ({"rows": 500, "columns": 20_000}, {}),
    "mostly categorical": ({"categorical": 40}, {}),
    "30 % missing": ({"missing": 0.3}, {}),
    "1 % events": ({"events": 0.01}, {}),
    "ten classes": ({"classes": 10}, {}),
    "depth 3": ({}, {"depth": 3, "criterion": "gini"}),
    **{
        f"{rule} rule": ({}, {"rule": rule, "criterion": "gini", "learning_rate": 0.5})
        for rule in ("real", "gentle", "logit", "gradient")
    },
}


def ours(x, y, categorical=0, **settings):
    columns = [
        Column(f"x{i}", "category", values, tuple("abcdefghijk"))
        if i < categorical
        else Column(f"x{i}", "number", values)
        for i, values in enumerate(x.T)
    ]
    model = fit_model(dataset_of(columns, y), Study(method=replace(METHOD, **settings)))
    assert len(model.rounds) == settings.get("rounds", ROUNDS)
    return model, columns


def light(x, y, categorical=0, depth=1, rounds=ROUNDS):
    classes = int(y.max()) + 1
    goal = {"objective": "multiclass", "num_class": classes} if classes > 2 else {}
    settings = {"objective": "binary", "max_depth": depth, "num_leaves": 2**depth} | goal
    table = lightgbm.Dataset(x, y, categorical_feature=list(range(categorical)))
    return lightgbm.train(settings | {"num_threads": THREADS, "verbose": -1}, table, rounds)


PEERS = {
    "LightGBM": light,
    "XGBoost": xgboost.XGBClassifier(max_depth=1, n_estimators=ROUNDS, n_jobs=THREADS).fit,
    "CatBoost": catboost.CatBoostClassifier(
        depth=1, iterations=ROUNDS, thread_count=THREADS, verbose=0, allow_writing_files=False
    ).fit,
    "scikit-learn": HistGradientBoostingClassifier(
        max_depth=1, max_iter=ROUNDS, early_stopping=False
    ).fit,
}


def main():
    for rows, columns, target in SIZES:
        x, y = fresh_table(rows, columns)
        repeats = 2 if rows > 100_000 else 5
        peers = {name: best_of(repeats, partial(fit, x, y)) for name, fit in PEERS.items()}
        fastest, taken = min(peers, key=peers.get), best_of(repeats, partial(ours, x, y))
        show(f"{rows:,} x {columns}", taken, peers[fastest], fastest, target)
        if rows == 100_000:
            slow = best_of(1, partial(AdaBoostClassifier(n_estimators=ROUNDS).fit, x, y))
            show(f"{rows:,} x {columns}", taken, slow, "its AdaBoost", 200)

    for job, (table, settings) in JOBS.items():
        x, y = fresh_table(**{"rows": 100_000, "columns": 50} | table)
        categorical = table.get("categorical", 0)
        peer = best_of(2, partial(light, x, y, categorical, settings.get("depth", 1)))
        show(job, best_of(2, partial(ours, x, y, categorical, **settings)), peer, "LightGBM", 1)

    x, y = fresh_table(1_000_000, 50)
    model, columns = ours(x, y, rounds=500)
    peer = best_of(2, partial(light(x, y, rounds=500).predict, x, num_threads=THREADS))
    taken = best_of(2, partial(risks, model, columns))
    show("scoring 1,000,000 x 50, 500 rounds", taken, peer, "LightGBM", 2)


if __name__ == "__main__":
    main()
