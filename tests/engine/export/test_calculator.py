"""The calculator in a real browser, held to `predict` and to the case form."""

import csv
import re
import shutil
from datetime import date, timedelta

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from engine.commands.cli import run_command
from engine.errors import InputError
from engine.explain.case import explain_case, make_case
from engine.model.applying.batch import predict_cases, read_cases
from engine.model.file import read_model
from engine.model.terms import Terms
from engine.study import Reading

MARKUP = "</script><b>&\"'x"
NAMES = (
    "age",
    MARKUP,
    "__proto__",
    "smoker",
    "ward",
    "体重 kg",
    "born",
    "seen",
    "bp",
    "dm",
    "outcome",
)
FORMULAS = [
    "bmi = [体重 kg] / (age / 40) ^ 2 + log(age) - sqrt(abs(age - 50)) + exp(-age / 50)",
    "years = years(born, seen) + days(born, seen) / 1000",
    "pulse = part(bp, 1) - part(bp, 2)",
    'kind = if(isblank([__proto__]), "none", ward in ("east", "north"), "near", "far")',
    "band = bands(firstknown([__proto__], round(age / 7, 1)), 4, 6)",
    "frail = age >= 62.5 and not smoker or floor(max(age, [体重 kg]) / 10) = 8",
]
DERIVED = [part for formula in FORMULAS for part in ("--derive", formula)]
MODELS = {
    "pairs": ["--learning-rate", "0.3"],
    "textbook": ["--preset", "textbook", "--thresholds", "exact"],
    "trees": [
        "--depth",
        "3",
        "--rounds",
        "15",
        "--prevalence",
        "0.07",
        "--risk-groups",
        "0.1",
        "0.3",
    ],
    "many classes": ["--depth", "2", "--rounds", "10"],
    "many classes in pairs": ["--learning-rate", "0.3"],
    "new columns": [
        *DERIVED,
        "--depth",
        "2",
        "--rounds",
        "80",
        "--ignore",
        "age",
        "体重 kg",
        "ward",
    ],
    "updated": ["--method", "gradient", "--rounds", "30", "--max-predictors", "3"],
}
# Fills each field as a person would, and reads what the page says. null is "Not measured".
ENTER = """cases => cases.map(texts => {
    document.getElementById("clear").click();
    for (const [name, text] of texts) for (const input of document.getElementsByName(name)) {
        const box = input.closest(".field").querySelector("[type=checkbox]");
        if (text === null) { if (!box.checked) box.click(); }
        else if (input.type === "radio") { if (input.value === text) input.click(); }
        else { input.value = text; input.dispatchEvent(new Event("input", {bubbles: true})); }
    }
    const value = part => part.getAttribute("data-value");
    const all = selector => [...document.querySelectorAll(selector)];
    return {
        risk: value(all("#risk")[0]), span: value(all("#span")[0]),
        classes: all("#classes li").map(value), call: all("#call")[0].textContent,
        flags: all("#flags li").map(one => one.textContent),
    };
})"""


@pytest.fixture(scope="module")
def browser():
    program = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if program is None:
        pytest.skip("no Chromium is installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """Fails if the page raises an error, requests anything but itself, or stores anything."""
    with browser.new_context(locale="en-GB", offline=True) as context:
        opened, faults = context.new_page(), []
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on("request", lambda one: one.url.endswith("/model.html") or faults.append(one.url))
        yield opened
        stored = """async () => [localStorage.length, sessionStorage.length, document.cookie,
            await indexedDB.databases(), location.search]"""
        assert (faults, opened.evaluate(stored)) == ([], [0, 0, "", [], ""])


def patients(count, seed, classes=2, wider=1):
    rng = np.random.default_rng(seed)
    rows = []
    for _ in range(count):
        age, x, weight = rng.normal([60, 0, 75], np.array([12, 1, 10]) * wider)
        smoker, ward = rng.choice(["yes", "no"]), rng.choice(["east", "west", "north", "<i>s</i>"])
        lab = rng.choice([f"{rng.normal(5, 1.5):.1f}", "999", ""], p=[0.8, 0.1, 0.1])
        born = date(1950, 1, 31) + timedelta(int(rng.integers(9000)))
        seen = date(2020, 1, 1) + timedelta(int(rng.integers(900)))
        high, low = rng.integers([100, 60], [180, 100])
        diabetes = rng.integers(2)
        sickness = (
            diabetes
            - 0.5
            + (age - 60) / 15
            + (ward == "east")
            + 2.5 * ((x > 0) == (smoker == "yes"))
        )
        sickness += (lab == "") + (high - low) / 40 + (seen - born).days / 4000 + rng.normal()
        label = np.searchsorted([8.8] if classes == 2 else [7.8, 9.4], sickness)
        cells = f"{abs(age):.1f}", f"{x:.2f}", lab, smoker, ward, f"{weight:.0f}", born, seen
        cells += f"{high}/{low}", diabetes, ("lived", "died", "moved")[label]
        rows.append(dict(zip(NAMES, map(str, cells), strict=True)))
    return rows


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, NAMES)
        writer.writeheader()
        writer.writerows(rows)
    return path


def stumpwise(*arguments):
    assert run_command([str(each) for each in arguments]) == 0


def exported(page, folder, kind):
    classes, model = 3 if "classes" in kind else 2, folder / "model.stumpwise"
    options = ["--target", "outcome", "--missing", "__proto__", "999", "--validation", "holdout"]
    options += ["--positive", "died"] * (classes == 2) + MODELS[kind]
    options += [] if kind == "new columns" else ["--ignore", "bp", "seen"]
    options += ["--keep", "born"] if kind == "trees" else []
    stumpwise(
        "train", write(folder / "a.csv", patients(900, 0, classes)), *options, "--save", model
    )
    if kind == "updated":
        new = write(folder / "b.csv", patients(200, 5))
        stumpwise("update", model, new, "--slope", "--save", model := folder / "new.stumpwise")
    stumpwise("export", model, "--out", folder / "model.html")
    page.goto((folder / "model.html").as_uri())
    return read_model(model)


def awkward_cases(model):
    """Some values are blank, and some lie exactly on a threshold."""
    rng, rows = np.random.default_rng(1), patients(60, 1, wider=2)
    splits = [split for done in model.rounds for step in done.steps for split in step.tree.nodes()]
    for row in rows:
        split = splits[rng.integers(len(splits))]
        feature = model.features[split.feature]
        if (
            feature.name in row
            and feature.kind == "number"
            and split.threshold is not None
            and not feature.choices
        ):
            row[feature.name] = repr(split.threshold)
        row |= dict.fromkeys(rng.choice(NAMES[1:-1], rng.integers(3)).tolist(), "")
    rows[0]["ward"] = "(another value)"
    return rows


@pytest.mark.parametrize("kind", MODELS)
def test_it_gives_the_risks_of_predict_and_of_the_case_form(page, tmp_path, kind):
    saved = exported(page, tmp_path, kind)
    model, operating = saved.model, saved.study.operating
    assert "pairs" not in kind or Terms(model).pairs_at()
    cut = {one.feature for done in model.rounds for one in done.steps[0].tree.nodes()}
    assert {model.features[at].name for at in cut} >= model.transform.new_names
    rows, asked = awkward_cases(model), [one.name for one in model.inputs]
    assert set(
        page.eval_on_selector_all(".field [name]", "all => all.map(one => one.name)")
    ) == set(asked)
    cases = read_cases(write(tmp_path / "cases.csv", rows), Reading(), model)
    scored = predict_cases(cases, model, operating, saved.cutoff)
    typed = [{name: row[name] or None for name in asked} for row in rows]
    shown = page.evaluate(ENTER, [list(map(list, one.items())) for one in typed])
    for found, risks, called in zip(shown, scored.risks, scored.called, strict=True):
        assert float(found["risk"]) == pytest.approx(
            risks[1] if len(risks) == 2 else risks.max(), abs=1e-9
        )
        assert list(map(float, found["classes"])) == pytest.approx(
            risks if len(risks) > 2 else [], abs=1e-9
        )
        assert f"“{model.outcome.title(called)}”" in found["call"]

    rng = np.random.default_rng(2)
    typed = [one | {asked[rng.integers(len(asked))]: "" for _ in range(2)} for one in typed[:25]]
    shown = page.evaluate(ENTER, [list(map(list, one.items())) for one in typed])
    for found, texts in zip(shown, typed, strict=True):
        form = explain_case(model, make_case(model.inputs, texts), operating, saved.cutoff, 5)
        if found["risk"] is None:
            assert not form.known.intersection(asked)
            continue
        assert float(found["risk"]) == pytest.approx(form.risks[form.explained], abs=1e-9)
        span = map(float, found["span"].split(",")) if found["span"] else [float(found["risk"])] * 2
        assert list(span) == pytest.approx(form.span, abs=1e-9)
        flagged = [f"{name}: {text}." for name, text in form.flags.items() if name != "born"]
        assert sorted(one for one in found["flags"] if not one.startswith("born")) == sorted(
            flagged
        )


def test_typing_is_read_as_the_case_form_reads_it(page, tmp_path):
    saved = exported(page, tmp_path, "textbook")
    risk, age = page.locator("#risk"), page.locator("[name=age]")
    assert risk.get_attribute("data-value") is None and not page.locator("#picture").is_visible()
    page.get_by_label("Not measured").first.check()
    assert risk.get_attribute("data-value") is None
    for text in (
        "36,6",
        " 71.5 ",
        "−4",
        "<50",
        "6e1",
        "400",
        "NA",
        "old",
        "7o",
        "1 2",
        "4.5.6",
        "45%",
    ):
        page.get_by_role("radio", name="yes", exact=True).check()
        age.fill("")
        age.press_sequentially(text)
        try:
            case = make_case(saved.model.inputs, {"age": text, "smoker": "yes"})
        except InputError:
            assert risk.get_attribute("data-value") is None, text
            assert text in page.inner_text("#flags")
            continue
        form = explain_case(saved.model, case, saved.study.operating, saved.cutoff, 5)
        assert float(risk.get_attribute("data-value")) == pytest.approx(form.risks[1], abs=1e-9), (
            text
        )
        assert ("age:" in page.inner_text("#flags")) == ("age" in form.flags), text
    age.fill("1,000")
    assert "two ways" in page.inner_text("#flags") and risk.get_attribute("data-value") is None


def test_an_unreadable_date_or_reading_gives_no_risk(page, tmp_path):
    exported(page, tmp_path, "new columns")
    for name, text in ("born", "1960-02-30"), ("born", "1/2/60"), ("bp", "120"):
        [found] = page.evaluate(ENTER, [[["age", "60"], [name, text]]])
        assert found["risk"] is None and text in found["flags"][0]


def test_it_shows_text_as_text_fits_a_phone_and_prints_on_one_page(page, tmp_path):
    exported(page, tmp_path, "trees")
    page.set_viewport_size({"width": 320, "height": 600})
    row = patients(1, 3)[0]
    [found] = page.evaluate(ENTER, [list(map(list, row.items()))])
    risk, text = float(found["risk"]), page.inner_text("body")
    assert MARKUP in text and not page.locator("b, i").count()
    assert page.locator("circle.event").count() == round(100 * risk)
    assert ("Low", "Intermediate", "High")[np.searchsorted([0.1, 0.3], risk)] in page.inner_text(
        "#group"
    )
    assert all(word in text for word in ("research tool", "a hold-out of", str(date.today())))
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) == 1
    source = (tmp_path / "model.html").read_text(encoding="utf-8")
    assert (
        not any(one["born"] in source for one in patients(900, 0)) and str(tmp_path) not in source
    )
    script = re.sub(r"//.*", "", page.locator("script").last.text_content())
    assert not re.search(r"=>|`|\b(let|const|class) \w|\.\.\.", script)  # too new for old browsers
