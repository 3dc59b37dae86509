"""What the report says of pair models, section by section."""

from collections.abc import Iterator
from statistics import mean
from typing import Any

from jodi.corpus.splits import Rows
from jodi.corpus.store import describe_dropped
from jodi.report import plots
from jodi.report.document import Block, Heading, Number, Paragraph, Picture, Table, number
from jodi.report.embeddings import View
from jodi.report.significance import RESAMPLES
from jodi.report.spreads import spread_table
from jodi.report.systems import System
from jodi.report.training import training_section
from jodi.tasks.pairs.metrics import METRIC_NAMES

Summary = dict[str, Any]


def sections(summary: Summary, systems: list[System], labels: Rows, views: list[View]) -> list[Block]:
    runs = [system for system in summary["systems"] if system["role"] == "run"]
    return [
        *_opening(summary, runs),
        *_results(summary),
        *_differences(summary),
        *_noise(summary),
        *training_section(runs),
        *_published([run for run in runs if run.get("training", {}).get("published")]),
        *_errors(summary, runs, systems, labels),
        *_embeddings(summary, views),
    ]


def _opening(summary: Summary, runs: list[Summary]) -> Iterator[Block]:
    data, best = summary["data"], max(runs, key=lambda run: run["metrics"]["accuracy"])
    source = ", ".join(data["sources"]) or f"the held-out split of the run{'s' * (len(runs) > 1)}"
    false = "shuffled pairs" if data["false_pairs_are_shuffled"] else "false pairs"
    low, high = best["intervals"]["accuracy"]
    yield Paragraph(
        f"Every system judged the same {data['examples']:,} pairs from {source}: {data['true_pairs']:,} translations "
        f"and {data['examples'] - data['true_pairs']:,} {false}. "
        f"{'The most accurate run is ' + best['name'] + ', at' if len(runs) > 1 else best['name'] + ' reaches'} "
        f"{best['metrics']['accuracy']:.2%} accuracy (95% interval {low:.2%} to {high:.2%})."
    )
    yield from left_out(data)


def left_out(data: Summary) -> Iterator[Block]:
    yield Paragraph(f"Rows left out of the test: {describe_dropped(data['dropped'])}.", is_note=True)
    if data["overlap_not_checked"]:
        yield Paragraph(
            f"Overlap with the training data could not be checked for {', '.join(data['overlap_not_checked'])}: "
            "only a run folder records the sentences that a model has seen. Its figures may be too high."
        )


def _results(summary: Summary) -> Iterator[Block]:
    def cell(system: Summary, name: str) -> Number:
        interval = system["intervals"].get(name)
        return number(system["metrics"][name], detail="{:.3f}–{:.3f}".format(*interval) if interval else "")

    def size(system: Summary) -> Number:
        return Number(f"{system['parameters'] / 1e6:,.1f} M" if "parameters" in system else "–")

    yield Heading("Results")
    yield Table(
        ["System", *METRIC_NAMES.values(), "Parameters", "Pairs a second"],
        [
            [
                system["name"],
                *(cell(system, name) for name in METRIC_NAMES),
                size(system),
                number(system["pairs_per_second"], ",.0f"),
            ]
            for system in summary["systems"]
        ],
    )
    remarks = [
        f"Ranges are 95% bootstrap intervals from {RESAMPLES:,} resamples of the English sentences.",
        "A translation is the positive class, and a run's answer is its likelier label.",
        f"Speeds are for {summary['hardware']}.",
    ]
    if any(system["role"] == "ensemble" for system in summary["systems"]):
        remarks.append("The ensemble averages the runs' probabilities.")
    if any(system.get("folds", 1) > 1 for system in summary["systems"]):
        remarks.append(
            "A cross-validated run judges a pair with those of its folds that never saw it, averaged."
        )
    yield Paragraph(" ".join(remarks + summary["notes"]), is_note=True)


def _differences(summary: Summary) -> Iterator[Block]:
    if summary["mcnemar"]:
        yield Heading("Do the runs differ? McNemar's exact test", 3)
        yield Table(
            ["First", "Second", "Only the first right", "Only the second right", "p", "At the 5% level"],
            [
                [
                    test["first"],
                    test["second"],
                    number(test["only_first_right"], ","),
                    number(test["only_second_right"], ","),
                    number(test["p_value"], ".2g"),
                    _winner(test),
                ]
                for test in summary["mcnemar"]
            ],
        )
        if len(summary["mcnemar"]) > 1:
            yield Paragraph("The p values are not corrected for the number of comparisons.", is_note=True)
    yield from spread_table(summary["spreads"], METRIC_NAMES)


def _winner(test: Summary) -> str:
    if test["p_value"] >= 0.05:
        return "no difference shown"
    return f"{test['first' if test['only_first_right'] > test['only_second_right'] else 'second']} is better"


def _noise(summary: Summary) -> Iterator[Block]:
    systems = summary["systems"]
    kinds = systems[0]["noise"]["kinds"]
    origin = (
        "Jodi made these by rule from the test pairs." if summary["data"]["noise_is_made_by_jodi"] else ""
    )
    yield Heading("Catch rates")
    yield Paragraph(
        "Shuffled pairs are easy, so accuracy on them says little about a filter. These are the shares of each "
        f"kind of false pair that a system rejects. {origin}"
    )
    for key, title in (
        ("caught", "At each system's own threshold"),
        ("caught_at_95", "Caught@95: at the cut that keeps 95% of the true pairs"),
    ):
        rows: list[list[str | Number]] = []
        for system in systems:
            rates = [kind[key] for kind in system["noise"]["kinds"].values()]
            kept = [number(system["noise"]["true_kept"], ".2f")] if key == "caught" else []
            rows.append([system["name"], *kept, *(number(rate, ".2f") for rate in (mean(rates), *rates))])
        yield Heading(title, 3)
        yield Table(["System", *["True pairs kept"] * (key == "caught"), "Mean", *kinds], rows)
    counts = ", ".join(f"{name} {kind['examples']:,}" for name, kind in kinds.items())
    yield Paragraph(f"False pairs of each kind: {counts}.", is_note=True)


def _published(runs: list[Summary]) -> Iterator[Block]:
    if not runs:
        return
    names = {
        "accuracy": "Accuracy",
        "f1": "F1",
        "training_loss": "Training loss",
        "validation_loss": "Validation loss",
    }
    rows: list[list[str | Number]] = []
    for run in runs:
        training = run["training"]
        verdict = (
            "same corpus, BPCC"
            if training["comparable_with_published"]
            else "not comparable: the data is not BPCC"
        )
        for origin, figures in (
            ("measured", run["metrics"] | training),
            ("published", training["published"]),
        ):
            cells = [number(figures.get(name)) for name in names]
            rows.append([run["name"], origin, *cells, verdict if origin == "published" else ""])
    yield Heading("Beside the published figures", 3)
    yield Table(["Run", "Figures", *names.values(), "Comparison"], rows)
    yield Paragraph(
        "The published runs used all of BPCC's Hindi seed data, kept duplicates, and reported on the split that "
        "chose their checkpoint. Jodi's training loss is the mean over the last epoch before the kept checkpoint.",
        is_note=True,
    )


def _errors(summary: Summary, runs: list[Summary], systems: list[System], labels: Rows) -> Iterator[Block]:
    yield Heading("Errors")
    yield Picture("roc", plots.roc_curves(systems, labels), "Runs are solid lines, and other systems dashed.")
    yield Picture(
        "confusion", plots.confusion_matrices(summary["systems"]), "Confusion matrices, in numbers of pairs."
    )
    yield Picture("length", plots.accuracy_by_length(summary["systems"]), "Accuracy by sentence length.")
    for run in runs:
        yield Heading(f"The most confident mistakes of {run['name']}", 3)
        rows = [
            [
                mistake["src"],
                mistake["tgt"],
                "true" if mistake["label"] else f"false ({mistake['kind']})",
                number(mistake["score"]),
            ]
            for mistake in run["mistakes"]
        ]
        header = ["English", summary["data"]["language"] or "Other side", "Really", "P(translation)"]
        yield Table(header, rows) if rows else Paragraph("It made no mistake on these pairs.")


def _embeddings(summary: Summary, views: list[View]) -> Iterator[Block]:
    if not views:
        return
    language = summary["data"]["language"] or "Indic"
    yield Heading("Embeddings")
    yield Paragraph(
        f"Each sentence of {len(views[0].pairs)} true pairs was encoded alone, before and after fine-tuning. Retrieval "
        "is how often the nearest sentence in the other language is the translation. A pair classifier is trained "
        "on both sentences together, so it need not improve here. Every cosine is in cosines.csv."
    )
    figures = ("true_cosine", "false_cosine", "retrieval_from_english", "retrieval_to_english")
    yield Table(
        [
            "Run",
            "Stage",
            "Pooling",
            "Mean cosine, true",
            "Mean cosine, false",
            f"Retrieval, English to {language}",
            f"Retrieval, {language} to English",
        ],
        [
            [view["run"], view["stage"], view["pooling"], *(number(view[name], ".3f") for name in figures)]
            for view in summary["embeddings"]
        ],
    )
    for place, name in enumerate(dict.fromkeys(view.run for view in views), 1):
        yield Heading(name, 3)
        picture = plots.embeddings([view for view in views if view.run == name], language)
        yield Picture(
            f"embeddings-{place}", picture, "Grey lines join up to 25 sentences to their translations."
        )
