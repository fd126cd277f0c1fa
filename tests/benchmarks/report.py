"""A report on 1,000 rows, in each format, beside what matplotlib alone takes for as many plots."""

import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from matplotlib.figure import Figure

from engine.export.everything import export_everything
from engine.export.material import Material
from engine.export.pictures import plates_of
from engine.export.report import make_report
from engine.export.writers import write_document
from engine.project import Project
from engine.project_file import write_project
from engine.study import DataChoices, Operating, RiskGroups, Study
from engine.tables.cohort import open_cohort
from engine.training.trainer import train_to_the_end
from tests.benchmarks.common import best_of, run_python, show, write_table


def plain_plots(count, format):
    for _ in range(count):
        figure = Figure((3.35, 3.35), layout="constrained")
        axes = figure.add_subplot(xlabel="x", ylabel="y")
        axes.plot(range(100), label="line")
        axes.legend()
        figure.savefig(BytesIO(), format=format, dpi=300)


def main(rows=1_000):
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_table(folder / "table.csv", rows, 30, missing=0.05, categorical=5)
        operating = Operating(risk_groups=RiskGroups((0.2, 0.5)))
        study = Study(DataChoices(str(folder / "table.csv"), outcome="died"), operating=operating)
        project = Project.of_table(study, cohort := open_cohort(study.data))
        run = train_to_the_end(cohort, project.study)
        project = project.begun_training().grown(run).ended_training()
        write_project(project, saved := folder / "study.stumpwise-project")

        def material():
            return Material(project.result(), project)

        count = len(plates_of(make_report(material())))
        for ending, format in ("html", "svg"), ("pdf", "svg"), ("docx", "png"):
            out = folder / f"report.{ending}"
            ours = best_of(2, lambda out=out: write_document(make_report(material()), out))
            peer = best_of(2, lambda format=format: plain_plots(count, format))
            show(f"{ending}, {rows:,} rows, {count} figures", ours, peer, "bare plots")
            taken = run_python("main.py", "report", saved, "--out", out)
            print(f"{'  the command, from start to end':<44}{taken:9.4f} s")
        taken = best_of(1, lambda: export_everything(material(), folder / "all", None))
        print(f"{'everything':<44}{taken:9.4f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
