"""An invented ward whose names, IDs and dates are marked, and a search of files for the marks."""

import csv
import re
import shutil
import subprocess
from datetime import date, timedelta
from zipfile import ZipFile, is_zipfile

import numpy as np

# Names and rare values hold "zq". IDs run from 7351000. Every date lies in 1931 to 1939.
MARKS = re.compile(
    r"zq[a-z]{3}\w*|(?<![\d.])7,?351,?\d{3}(?!\d)"
    r"|(?<!\d)193\d-\d\d-\d\d|\d\d?[/ ]\w+[/ ]193\d(?!\d)",
    re.IGNORECASE,
)
RARE_WARDS = ("Zqattic", "Zqcellar", "Zqgarden", "Zqporch")
_EMBEDDED = re.compile(r"base64,[\w+/=\s]+|href=\"#[^\"]+\"")


def write_ward(path, patients=140, visits=1, seed=0):
    random, rows = np.random.default_rng(seed), []
    for number in range(patients):
        word = "".join(random.choice(list("abcdefghiklmnop"), 6))
        born = date(1931, 1, 1) + timedelta(int(random.integers(900)))
        admitted = date(1935, 1, 1) + timedelta(int(random.integers(700)))
        kg, cm, pulse = random.normal([75, 170, 80], [12, 9, 15])
        ward = random.choice(["east", "west", "north"])
        sickness = (kg - 75) / 14 + (pulse - 80) / 20 + (ward == "east")
        until, lost = 1 + random.exponential(300 * np.exp(-sickness)), random.uniform(60, 900)
        days, grade = int(min(until, lost)), sickness + random.normal()
        patient = {
            "mrn": 7351000 + 3 * number + seed,
            "name": f"Zq{word} {word[::-1].title()}",
            "born": born,
            "admitted": admitted,
            "last_seen": admitted + timedelta(days),
            "days": days,
            "ward": RARE_WARDS[number] if number < 4 else ward,
            "doctor": "Zqdoctor" if number == 9 else random.choice(["house", "locum"]),
            "share": random.integers(1, 4),
            "cm": round(cm),
            "grade": "severe" if grade > 1 else "mild" if grade < -0.3 else "moderate",
        }
        for visit in range(1, visits + 1):
            measured = {"kg": round(kg + visit, 1), "pulse": round(pulse + random.normal())}
            died = "yes" if until < lost else "no"
            rows.append(
                patient | measured | {"died": died} | ({"visit": visit} if visits > 1 else {})
            )
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def marks_in(path, but=()):
    """Each file at or under the path that holds a mark, with the words round its first few."""
    found = {}
    for file in filter(lambda one: one.is_file(), [path, *path.rglob("*")]):
        text = _EMBEDDED.sub("", f"{file.name} {_text_of(file)}")
        marks = (one for one in MARKS.finditer(text) if one[0].title() not in but)
        places = [text[max(0, one.start() - 50) : one.end() + 20] for one in marks]
        found |= {file.name: places[:6]} if places else {}
    return found


def _text_of(file):
    if file.suffix == ".png":  # drawn from the same chart as the SVG beside it
        return ""
    if file.suffix == ".pdf":
        if not shutil.which("pdftotext"):
            return ""
        return subprocess.run(["pdftotext", file, "-"], capture_output=True).stdout.decode()
    if is_zipfile(file):
        with ZipFile(file) as archive:
            parts = [name for name in archive.namelist() if not name.endswith((".png", ".jpeg"))]
            return " ".join(archive.read(name).decode(errors="replace") for name in parts)
    return file.read_text(encoding="utf-8")
