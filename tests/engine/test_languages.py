"""Files, JSON and the command line, in Chinese and in English."""

import ast
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

from engine.language import catalogue, nearest_language, speaking, system_language
from engine.model.file import read_model
from engine.project_file import read_project, write_project
from engine.restating import Restater
from tests.projects import project_of, with_run

ROOT = Path(__file__).parents[2]
CHINESE = re.compile("[\u4e00-\u9fff]")


def stumpwise(*arguments, **variables):
    unwanted = ("STUMPWISE_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES")
    environment = {name: value for name, value in os.environ.items() if name not in unwanted}
    command = [sys.executable, ROOT / "main.py", *arguments]
    variables["PYTHONUTF8"] = "1"
    return subprocess.run(
        list(map(str, command)), env=environment | variables, capture_output=True, encoding="utf-8"
    )


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """With an identifier, marks, a blank outcome, and a column named as a word of the window."""
    random, path = np.random.default_rng(0), tmp_path_factory.mktemp("languages") / "Rows.csv"
    lines = ["patient_id,Weight,Training,dead"]
    for row in range(80):
        weight = random.normal()
        dead = "" if row == 5 else int(weight + random.normal() > 0.5)
        lines.append(f"{1000 + row},{weight:.3f},{'NA' if row % 9 == 0 else row % 7},{dead}")
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def models(table):
    options = "--target dead --event-name Error --risk-groups 0.3 --rounds 5 --folds 3"
    paths = {code: table.with_name(f"{code}.stumpwise") for code in ("en", "zh_CN")}
    for code, path in paths.items():
        ended = stumpwise("train", table, *options.split(), "--save", path, "--language", code)
        assert bool(CHINESE.search(ended.stdout)) == (code == "zh_CN"), ended.stderr
    return paths


def test_a_model_file_is_the_same_in_either_language(models):
    assert models["zh_CN"].read_bytes() == models["en"].read_bytes()


def test_a_model_opens_in_the_readers_language_with_the_users_own_words(models):
    assert read_model(models["zh_CN"]).model.outcome.classes == ("not Error", "Error")
    with speaking("zh_CN"):
        saved = read_model(models["en"])
    assert saved.model.outcome.classes == ("非 Error", "Error")
    assert saved.validation.description == "3 折交叉验证，79 行"
    assert "NA 或 ? 之类的标记已读作缺失：Training (9 个单元格，自第 1 行起)。" in saved.notes
    assert saved.checks
    assert all(CHINESE.search(text) for text in (*saved.notes, *(c.text for c in saved.checks)))


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/released/model-1/*.stumpwise")), ids=str)
def test_a_version_1_model_opens_in_chinese(path):
    english = read_model(path)
    with speaking("zh_CN"):
        saved = read_model(path)
    assert saved.model.rounds == english.model.rounds
    assert not saved.validation or CHINESE.search(saved.validation.description)
    assert not re.search("[a-z]+ [a-z]+ [a-z]+", " ".join(saved.notes))


def test_text_that_fits_no_template_stays_as_it_is():
    text = "Dr. Li's note: it is new. Ask her."
    assert Restater("en", "zh_CN", {})(text) == text


def test_scored_rows_are_the_same_in_either_language(models, table):
    printed = [stumpwise("predict", models["en"], table, "--language", code) for code in models]
    english, chinese = ([row.split(",")[:7] for row in one.stdout.split("\n")] for one in printed)
    assert chinese == english
    assert {"not Error", "Low"} <= {cell for row in chinese for cell in row}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no locale variables")
def test_the_command_line_follows_the_system_but_its_json_does_not(table):
    assert "结局" in stumpwise("inspect", table, LANG="zh_CN.UTF-8").stdout
    data = json.loads(stumpwise("inspect", table, "--json", LANG="zh_CN.UTF-8").stdout)
    assert data["notes"] and not CHINESE.search(str(data))
    assert stumpwise("inspect", table, "--json", "--language", "zh_CN").returncode == 2
    assert "要预测的列" in stumpwise("train", "--help", STUMPWISE_LANGUAGE="zh_CN").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no locale variables")
def test_the_systems_language(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh_CN:en")
    assert system_language() == "zh_CN"
    names = "zh-Hans-CN", "zh_SG.UTF-8", "de_DE", "C", ""
    assert list(map(nearest_language, names)) == ["zh_CN", "zh_CN", "en", "en", "en"]


def sentences(project):
    result, cohort = project.result(), project.cohort
    return result.classes, result.validated_on, cohort.notes, cohort.table.notes, cohort.roles


def test_a_project_is_the_same_in_either_language(models, tmp_path):

    study, contents, notes = read_model(models["en"]).study, {}, {}
    for code in models:
        with speaking(code):
            project = with_run(project_of(study))
            write_project(project, tmp_path / f"{code}.stumpwise-project")
        notes[code] = sentences(project)
        with ZipFile(tmp_path / f"{code}.stumpwise-project") as archive:
            contents[code] = archive.read("stumpwise-project.json")
    assert contents["zh_CN"] == contents["en"]
    for saved, reader in (("en", "zh_CN"), ("zh_CN", "en")):
        with speaking(reader):
            project = read_project(tmp_path / f"{saved}.stumpwise-project")
            assert sentences(project) == notes[reader]


def test_every_sentence_that_a_file_can_hold_goes_there_and_back():
    def fill(template):
        return re.sub(r"\{([^{}:]*)[^{}]*\}", lambda field: str(sum(field[1].encode())), template)

    there, back = Restater("en", "zh_CN", {}), Restater("zh_CN", "en", {})
    folders = "tables", "training", "checks", "updating"
    calls = (
        node
        for path in (path for one in folders for path in ROOT.glob(f"engine/{one}/**/*.py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "tr"
    )
    sentences = {call.args[0].value for call in calls} & catalogue("zh_CN").keys()
    worded = [one for one in sentences if one.endswith(".") and re.search("[a-z]", fill(one))]
    pairs = [(fill(one), fill(catalogue("zh_CN")[one])) for one in worded]
    assert len(pairs) > 200
    assert [(there(english), back(chinese)) for english, chinese in pairs] == [
        (chinese, english) for english, chinese in pairs
    ]
