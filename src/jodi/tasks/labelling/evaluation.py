"""What the report says of a tagger's or classifier's labels and mistakes."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import cast

import numpy as np
from matplotlib.figure import Figure

from jodi.document import Block, Heading, Number, Paragraph, Table, number
from jodi.errors import JodiError
from jodi.plots import WIDTH, draw_confusion, picture
from jodi.tasks.evaluation import ReportEntry, RunUnderTest, System
from jodi.tasks.labelling.labels import by_label
from jodi.tasks.labelling.linear import LINEAR
from jodi.tasks.labelling.task import LabellingTask
from jodi.tasks.text_evaluation import TextEvaluation

_MOST_LABELS_SHOWN = 30


class LabellingEvaluation(TextEvaluation):
    task: LabellingTask

    @abstractmethod
    def mistakes(self, examples: list[ReportEntry]) -> Table: ...

    def prepare(self) -> None:
        super().prepare()
        counts = Counter(self.task.labels_of([self.test.corpus[row] for row in self.test.whole]))
        self.facts["unknown_labels"] = {
            run.name: unknown for run in self.runs if (unknown := _unknown_labels(run, counts))
        }

    def baselines(self) -> dict[str, Callable[[str], System]]:
        baselines = super().baselines()
        if LINEAR not in baselines:
            self.notes.append(
                "The linear baseline needs a run's training rows outside the test, and was not run."
            )
        blends = [run.name for run in self.runs if "blend" in run.task.metadata]
        self.notes += [f"{name} is an encoder blended with a linear model." for name in blends]
        return baselines

    def details(self, system: System, summary: ReportEntry) -> ReportEntry:
        if system.role != "run":
            return {}
        answers = system.on(self.examples)
        given = [label for answer in answers for label in self.task.labels_in(answer)]
        wrong = [
            at
            for at, answer in enumerate(answers)
            if answer.casefold() != self.examples[at].answer.casefold()
        ]
        return {
            "labels": by_label(self.task.labels_of(self.examples), given),
            "examples": self.shown(system, wrong),
        }

    def conclusion(self, summary: ReportEntry) -> Iterator[Block]:
        for name, labels in self.facts["unknown_labels"].items():
            yield Paragraph(
                f"{name} was not trained on these labels, so it always misses them: {', '.join(labels)}."
            )

    def analysis(self, summary: ReportEntry, systems: Sequence[System]) -> Iterator[Block]:
        yield Heading("Errors")
        for place, run in enumerate(summary["systems"][: len(self.runs)], 1):
            labels = dict(list(run["labels"].items())[:_MOST_LABELS_SHOWN])
            yield Heading(run["name"], 3)
            header = ["Label", "Count", "Precision", "Recall", "F1", "Most often mistaken for"]
            yield Table(header, [_label_row(label, row) for label, row in labels.items()])
            if len(labels) < len(run["labels"]):
                yield Paragraph(
                    f"These are the commonest {len(labels)} of {len(run['labels']):,} labels.", is_note=True
                )
            caption = "How often each label was given for each true one. The shade is the share of the row."
            yield picture(f"labels-{place}", partial(_confusion, labels), caption)
            yield (
                self.mistakes(run["examples"])
                if run["examples"]
                else Paragraph("It made no mistake on these rows.")
            )


def _unknown_labels(run: RunUnderTest, counts: Counter[str]) -> list[str]:
    """The labels that the run can never give. If most rows have one, the data is for another task."""
    labels = cast(LabellingTask, run.task).labels
    known = {label.casefold() for label in labels}
    unknown = [label for label, _ in counts.most_common() if label.casefold() not in known]
    if sum(counts[label] for label in unknown) * 2 > counts.total():
        raise JodiError(
            f"The test data has labels such as {', '.join(label[:40] for label in unknown[:4])}, and "
            f"{run.name} gives {', '.join(labels[:8])}. Name the runs that fit the data, or give --label-column."
        )
    return unknown[:20]


def _label_row(label: str, row: ReportEntry) -> list[str | Number]:
    others = (f"{other} ({count:,})" for other, count in row["taken_for"].items() if other != label)
    rates = (number(row[key], ".3f") for key in ("precision", "recall", "f1"))
    return [label, number(row["count"], ","), *rates, next(others, "")]


def _confusion(labels: dict[str, ReportEntry]) -> Figure:
    """Labels in other scripts are drawn as their row numbers in the table."""
    names = [label[:14] if label.isascii() else f"row {place}" for place, label in enumerate(labels, 1)]
    counts = np.array([[row["taken_for"].get(label, 0) for label in labels] for row in labels.values()])
    figure = Figure((WIDTH, 1.5 + 0.3 * len(names)))
    axes = figure.subplots()
    draw_confusion(
        axes, counts, np.array([row["count"] for row in labels.values()]), max(0.45, len(names) / 32)
    )
    axes.set_xticks(range(len(names)), names, rotation=30, ha="right")
    axes.set_yticks(range(len(names)), names)
    return figure
