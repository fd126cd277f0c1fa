"""Run the benchmarks: all of them, or those that are named."""

import subprocess
import sys
from pathlib import Path

NAMES = (
    "fitting",
    "speed",
    "commands",
    "window",
    "runs",
    "accuracy",
    "card",
    "report",
    "guards",
    "preparing",
    "coverage",
    "follow_up",
    "survival",
)

for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"Choose from: {', '.join(NAMES)}")
    print(f"\n== {name}", flush=True)
    # Each has a process of its own, so that none inherits another's threads or memory.
    command = [sys.executable, "-m", f"tests.benchmarks.{name}"]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
