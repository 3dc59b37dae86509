"""The figures of the report on pair models."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from jodi.corpus.splits import Rows
from jodi.plots import WIDTH, draw_confusion, line_style
from jodi.tasks.pairs.embeddings import View

Described = list[dict[str, Any]]
_BLUE, _ORANGE = "#0072B2", "#D55E00"


def roc_curves(systems: Described, scores: list[list[float]], labels: Rows) -> Figure:
    figure = Figure((WIDTH, 3.8))
    whole, corner = figure.subplots(1, 2)
    for place, system in enumerate(systems):
        false_rate, true_rate, _ = roc_curve(labels, scores[place])
        whole.plot(false_rate, true_rate, label=system["name"], **line_style(place, system["role"]))
        corner.plot(false_rate, true_rate, **line_style(place, system["role"]))
    whole.set(title="ROC", xlabel="False pairs accepted", ylabel="True pairs accepted")
    corner.set(
        title="Its top left corner", xlabel="False pairs accepted", xlim=(-0.002, 0.1), ylim=(0.9, 1.002)
    )
    figure.legend(loc="outside right center")
    return figure


def confusion_matrices(systems: Described) -> Figure:
    columns = 4 if len(systems) <= 4 or len(systems) in (7, 8) else 5
    rows = -(-len(systems) // columns)
    figure = Figure((WIDTH, 2.3 * rows))
    for place, system in enumerate(systems, 1):
        axes, counts = figure.add_subplot(rows, columns, place), np.array(system["confusion"])
        draw_confusion(axes, counts, counts.sum(axis=1))
        axes.set(title=system["name"])
        axes.set_xticks([0, 1], ["false", "true"])
        axes.set_yticks([0, 1], ["false", "true"])
    return figure


def accuracy_by_length(systems: Described) -> Figure:
    figure = Figure((WIDTH, 3.4))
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
            **line_style(place, system["role"]),
        )
    axes.set(xlabel="Words in the English sentence", ylabel="Accuracy")
    figure.legend(loc="outside right center")
    return figure


def embeddings(views: list[View], language: str) -> Figure:
    views = sorted(views, key=lambda view: view.pooling)
    figure = Figure((WIDTH, 7))
    grid = figure.subplots(3, len(views), squeeze=False)
    first_of: dict[str, Any] = {}
    for view, (histogram, *maps) in zip(views, grid.T, strict=True):
        # Before and after share their bins and axes, so that a change shows as one.
        alike = [other for other in views if other.pooling == view.pooling]
        first = first_of.setdefault(view.pooling, histogram)
        if first is not histogram:
            histogram.sharex(first)
            histogram.sharey(first)
        cosines = np.concatenate([[other.true_cosines, other.false_cosines] for other in alike])
        bins = np.histogram_bin_edges(cosines.astype(float), 40)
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
