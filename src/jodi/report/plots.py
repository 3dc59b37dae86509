"""The report's figures, as PNG bytes. No corpus text is drawn: matplotlib cannot shape Indic scripts."""

import io
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

import matplotlib
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from jodi.corpus.splits import Rows
from jodi.report.embeddings import View
from jodi.report.systems import System

P = ParamSpec("P")
Described = list[dict[str, Any]]
_WIDTH = 11
_BLUE, _ORANGE = "#0072B2", "#D55E00"
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}


def _png(draw: Callable[P, Figure]) -> Callable[P, bytes]:
    @wraps(draw)
    def rendered(*args: P.args, **kwargs: P.kwargs) -> bytes:
        with matplotlib.rc_context(_STYLE):
            buffer = io.BytesIO()
            draw(*args, **kwargs).savefig(buffer, format="png", dpi=130, metadata={"Software": None})
        return buffer.getvalue()

    return rendered


def _line_style(place: int, role: str) -> dict[str, Any]:
    return {"color": f"C{place % 10}", "linestyle": "-" if role == "run" else "--", "linewidth": 1.6}


@_png
def training_curves(runs: Described) -> Figure:
    figure = Figure((_WIDTH, 3.3))
    panels = {"loss": "Training loss", "eval_loss": "Validation loss", "eval_accuracy": "Validation accuracy"}
    for axes, (key, title) in zip(figure.subplots(1, 3, sharex=True), panels.items(), strict=True):
        for place, run in enumerate(runs):
            history = [entry for entry in run.get("training", {}).get("history", []) if key in entry]
            points = [entry["epoch"] for entry in history], [entry[key] for entry in history]
            style = _line_style(place, "run") | {"marker": None if key == "loss" else "o", "markersize": 4}
            axes.plot(*points, label=run["name"] if history and key == "loss" else None, **style)
            for entry in history:
                if entry["kept"] and key != "loss":
                    axes.scatter(
                        entry["epoch"], entry[key], s=110, facecolors="none", edgecolors=style["color"]
                    )
        axes.set(title=title, xlabel="Epoch")
    figure.legend(loc="outside lower center", ncols=6)
    return figure


@_png
def roc_curves(systems: list[System], labels: Rows) -> Figure:
    figure = Figure((_WIDTH, 3.8))
    whole, corner = figure.subplots(1, 2)
    for place, system in enumerate(systems):
        false_rate, true_rate, _ = roc_curve(labels, system.scores[: len(labels)])
        whole.plot(false_rate, true_rate, label=system.name, **_line_style(place, system.role))
        corner.plot(false_rate, true_rate, **_line_style(place, system.role))
    whole.set(title="ROC", xlabel="False pairs accepted", ylabel="True pairs accepted")
    corner.set(
        title="Its top left corner", xlabel="False pairs accepted", xlim=(-0.002, 0.1), ylim=(0.9, 1.002)
    )
    figure.legend(loc="outside right center")
    return figure


@_png
def confusion_matrices(systems: Described) -> Figure:
    columns = 4 if len(systems) <= 4 or len(systems) in (7, 8) else 5
    rows = -(-len(systems) // columns)
    figure = Figure((_WIDTH, 2.3 * rows))
    for place, system in enumerate(systems, 1):
        axes, counts = figure.add_subplot(rows, columns, place), np.array(system["confusion"])
        shares = counts / counts.sum(axis=1, keepdims=True)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.6 else "black"
            axes.text(column, row, f"{count:,}", ha="center", va="center", color=colour)
        axes.set(title=system["name"], xlabel="Judged", ylabel="Really")
        axes.set_xticks([0, 1], ["false", "true"])
        axes.set_yticks([0, 1], ["false", "true"])
    return figure


@_png
def label_confusion(labels: dict[str, dict[str, Any]]) -> Figure:
    """Labels in other scripts are drawn as their row numbers in the table."""
    names = [label[:14] if label.isascii() else f"row {place}" for place, label in enumerate(labels, 1)]
    counts = np.array([[row["taken_for"].get(label, 0) for label in labels] for row in labels.values()])
    shares = counts / np.maximum(1, [[row["count"]] for row in labels.values()])
    figure = Figure((_WIDTH, 1.5 + 0.3 * len(names)))
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect=max(0.45, len(names) / 32))
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.6 else "black"
        axes.text(
            column, row, f"{count:,}" if count else "", ha="center", va="center", color=colour, fontsize=8
        )
    axes.set(xlabel="Given", ylabel="Really")
    axes.set_xticks(range(len(names)), names, rotation=30, ha="right")
    axes.set_yticks(range(len(names)), names)
    return figure


@_png
def accuracy_by_length(systems: Described) -> Figure:
    figure = Figure((_WIDTH, 3.4))
    axes = figure.subplots()
    for place, system in enumerate(systems):
        names = [f"{name}\n(n = {cell['examples']:,})" for name, cell in system["by_length"].items()]
        accuracies = [cell["accuracy"] for cell in system["by_length"].values()]
        axes.plot(
            names,
            accuracies,
            marker="o",
            markersize=4,
            label=system["name"],
            **_line_style(place, system["role"]),
        )
    axes.set(xlabel="Words in the English sentence", ylabel="Accuracy")
    figure.legend(loc="outside right center")
    return figure


@_png
def embeddings(views: list[View], language: str) -> Figure:
    figure = Figure((_WIDTH, 7))
    grid = figure.subplots(3, len(views), squeeze=False)
    for view, (histogram, *maps) in zip(views, grid.T, strict=True):
        bins = np.histogram_bin_edges(
            np.concatenate([view.true_cosines, view.false_cosines]).astype(float), 30
        )
        histogram.hist(view.true_cosines, bins, alpha=0.65, color="#009E73", label="true pairs")
        histogram.hist(view.false_cosines, bins, alpha=0.65, color="#777777", label="false pairs")
        pooling = {"cls": "CLS", "mean": "mean-pooled"}[view.pooling]
        histogram.set(title=f"{view.stage.title()} fine-tuning, {pooling}", xlabel="Cosine")
        histogram.locator_params(axis="x", nbins=4)
        histogram.ticklabel_format(axis="x", useOffset=False)
        for axes, (method, points) in zip(maps, view.projections().items(), strict=True):
            english, indic = np.split(points, 2)
            axes.add_collection(
                LineCollection(list(np.stack([english, indic], 1)[:25]), colors="#bbb", linewidths=0.6)
            )
            axes.scatter(*english.T, s=7, color=_BLUE, label="English", zorder=2)
            axes.scatter(*indic.T, s=7, color=_ORANGE, marker="^", label=language, zorder=2)
            axes.set(xticks=[], yticks=[], xlabel=method)
    grid[0, 0].set_ylabel("Pairs")
    handles = [handle for axes in grid[:2, 0] for handle in axes.get_legend_handles_labels()[0]]
    figure.legend(handles=handles, loc="outside lower center", ncols=4, markerscale=2)
    return figure
