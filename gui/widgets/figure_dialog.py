"""Exporting a plot as a figure: a preview, with its size, resolution, layers and format."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog

from engine.export.figures import (
    ONE_COLUMN,
    TWO_COLUMNS,
    USUAL,
    FigureSettings,
    Format,
    figure_bytes,
    format_of,
    layers_of,
)
from engine.files import write_file
from engine.language import tr
from engine.progress import Progress
from gui.theme import MARGIN, TIGHT
from gui.widgets.dialogs import FileKinds, ask_save_path
from gui.widgets.fields import Choice, Form, Number, commit_typing
from gui.widgets.layout import card, column, empty_out, row, scrolled
from gui.widgets.text import button, label, literal
from gui.worker import Worker

if TYPE_CHECKING:
    from gui.widgets.plot import Plot

_PREVIEW = 560, 500  # pixels
_SIDE = 340
_INCH = 25.4


class FigureDialog(QDialog):
    def __init__(self, plot: "Plot") -> None:
        super().__init__(plot.window())
        self._plot, self._worker = plot, plot.workspace.worker
        self._job = object()
        self.setWindowTitle(tr("Export “{name}”").format(name=plot.accessibleName()))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.preview = label(tr("Drawing…"), "muted", wrap=True)
        self.preview.setAccessibleName(tr("Preview"))
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(*_PREVIEW)
        self.measures = label(look="muted")
        self.layers: dict[str, QCheckBox] = {}
        self._layer_list = column(gap=TIGHT)
        self.titled, self.grey = QCheckBox(tr("With its title")), QCheckBox(tr("In greyscale"))
        self.copy = button(tr("Copy"), self._copy)
        self.save = button(tr("Save…"), self._save, "primary")
        self.save.setDefault(True)
        side = card(self._form(), self.titled, self.grey, scrolled(column(self._layer_list, None)))
        side.setFixedWidth(_SIDE)
        buttons = row(self.measures, None, button(tr("Close"), self.reject), self.copy, self.save)
        self.setLayout(column(row(self.preview, side, gap=MARGIN), buttons, margin=MARGIN))
        for box in self.titled, self.grey:
            box.toggled.connect(self._redraw)
        plot.redrawn.connect(self._redraw)  # a band may arrive after the curve
        # Not on `finished`: the plot may be redrawn between the closing and the deletion.
        self.destroyed.connect(partial(_cancel, self._worker, self._job))
        self._redraw()

    def _form(self) -> Form:
        sizes = {ONE_COLUMN: tr("One column"), TWO_COLUMNS: tr("Two columns"), 0.0: tr("Other")}
        self.columns = Choice(sizes)
        self.across = Number(30, 500, decimals=1)
        self.down = Number(30, 500, decimals=1, blank=tr("As needed"))
        self.dpi = Number(72, 2400, step=100)
        self.kind = Choice[Format]({"png": "PNG", "svg": "SVG", "pdf": "PDF"})
        # A paper's figures should match, so the next one starts as the last was saved.
        kept = QSettings()
        self.across.setValue(float(str(kept.value("figure/width", USUAL.width))))
        self.dpi.setValue(float(str(kept.value("figure/dpi", USUAL.dpi))))
        self.kind.setCurrentText(str(kept.value("figure/format", "PNG")))
        self.down.set_optional(None)
        form = Form()
        form.add(tr("Size"), self.columns, tr("The widths that most journals ask for."))
        form.add(tr("Width (mm)"), self.across, tr("As it will be printed."))
        form.add(tr("Height (mm)"), self.down, tr("Leave it empty for the height that fits."))
        form.add(tr("Format"), self.kind, tr("SVG and PDF stay sharp at any size."))
        form.add(tr("Resolution (dpi)"), self.dpi, tr("Of a PNG: dots to the inch."))
        self.columns.activated.connect(
            lambda: self.across.setValue(self.columns.value() or self.across.value())
        )
        self.kind.currentIndexChanged.connect(self._redraw)
        for field in self.across, self.down, self.dpi:
            field.valueChanged.connect(self._redraw)
        return form

    @property
    def settings(self) -> FigureSettings:
        layers = frozenset(name for name, box in self.layers.items() if box.isChecked())
        return FigureSettings(
            self.across.value(),
            self.down.optional(),
            int(self.dpi.value()),
            layers,
            self.titled.isChecked(),
            self.grey.isChecked(),
        )

    def _redraw(self) -> None:
        width, ratio = self.across.value(), self.devicePixelRatio()
        self.columns.set_value(width if width in (ONE_COLUMN, TWO_COLUMNS) else 0.0)
        self.dpi.setEnabled(self.kind.value() == "png")
        dpi = round(ratio * _PREVIEW[0] * _INCH / width)
        drawing = self._plot.drawing(replace(self.settings, dpi=dpi))
        self._offer_layers(layers_of(drawing))
        settings = replace(self.settings, dpi=dpi)

        def work(_progress: Progress) -> QImage:
            return QImage.fromData(figure_bytes(drawing, "png", settings))

        def show(image: QImage) -> None:
            text = tr("{width:g} × {height:.0f} mm")
            self.measures.setText(text.format(width=width, height=image.height() / dpi * _INCH))
            picture = QPixmap.fromImage(image).scaled(
                self.preview.size() * ratio,
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            picture.setDevicePixelRatio(ratio)
            self.preview.setPixmap(picture)
            self._allow(True)

        def refuse(reason: str) -> None:
            self.preview.setText(reason)
            self._allow(False)

        self._worker.submit(self._job, work, show, refused=refuse)

    def _allow(self, allowed: bool) -> None:
        self.copy.setEnabled(allowed)
        self.save.setEnabled(allowed)

    def _offer_layers(self, usual: dict[str, bool]) -> None:
        if usual.keys() == self.layers.keys():
            return
        ticked = usual | {name: box.isChecked() for name, box in self.layers.items()}
        empty_out(self._layer_list)
        self.layers = {name: QCheckBox(literal(name)) for name in usual}
        self._layer_list.addWidget(label(tr("Layers"), "title"))
        for name, box in self.layers.items():
            box.setChecked(ticked[name])
            box.toggled.connect(self._redraw)
            self._layer_list.addWidget(box)

    def _copy(self) -> None:
        commit_typing()
        copy_figure(self._plot, self.settings)
        self.accept()

    def _save(self) -> None:
        commit_typing()
        plot, settings, chosen = self._plot, self.settings, self.kind.value()
        kinds: FileKinds = {self.kind.currentText(): (chosen,)}
        if not (path := ask_save_path(self, tr("Save figure"), plot.accessibleName(), kinds)):
            return
        kept, drawing = QSettings(), plot.drawing(settings)
        kept.setValue("figure/width", settings.width)
        kept.setValue("figure/dpi", settings.dpi)
        kept.setValue("figure/format", self.kind.currentText())
        plot.workspace.export(
            path,
            lambda _progress: write_file(path, figure_bytes(drawing, format_of(path), settings)),
        )
        self.accept()


def _cancel(worker: Worker, job: object, _dialog: object = None) -> None:
    worker.cancel(job)


def copy_figure(plot: "Plot", settings: FigureSettings = USUAL) -> None:
    drawing = plot.drawing(settings)
    plot.workspace.worker.submit(
        "copy",
        lambda _progress: QImage.fromData(figure_bytes(drawing, "png", settings)),
        QGuiApplication.clipboard().setImage,
        doing=tr("Copying"),
    )
