"""What the report says of taggers, classifiers and translators."""

from collections.abc import Iterator
from typing import Any

from jodi.report import plots
from jodi.report.document import Block, Heading, Number, Paragraph, Picture, Table, number
from jodi.report.sections import left_out
from jodi.report.significance import RESAMPLES
from jodi.report.spreads import spread_table
from jodi.report.task_summary import RESPELLED, UNMASKED, WHOLE
from jodi.report.training import training_section
from jodi.tasks.task import Task, figure_layout

Summary = dict[str, Any]
_MOST_LABELS_SHOWN = 30
_MOST_CHARACTERS_SHOWN = 400


def task_sections(summary: Summary, task: Task) -> list[Block]:
    runs = [system for system in summary["systems"] if system["role"] == "run"]
    names = {key: name for key, name in task.metric_names.items() if key in runs[0]["metrics"]}
    return [
        *_opening(summary, runs, names),
        *_results(summary, names),
        *_differences(summary, names),
        *_conditions(summary, names),
        *training_section(runs),
        *(_translations(runs) if task.name == "translation" else _errors(runs, task)),
    ]


def _opening(summary: Summary, runs: list[Summary], names: dict[str, str]) -> Iterator[Block]:
    data, key, baseline = summary["data"], summary["headline"], summary["systems"][-1]
    best, layout = max(runs, key=lambda run: run["metrics"][key]), figure_layout(key)
    source = ", ".join(data["sources"]) or f"the held-out split of the run{'s' * (len(runs) > 1)}"
    low, high = best["intervals"][key]
    yield Paragraph(
        f"Every system answered the same {data['examples']:,} rows from {source}. "
        f"{'The best run, ' + best['name'] + ',' if len(runs) > 1 else best['name']} scores "
        f"{best['metrics'][key]:{layout}} in {names[key]} (95% interval {low:{layout}} to {high:{layout}}). "
        f"The baseline “{baseline['name']}” gets {baseline['metrics'][key]:{layout}}."
    )
    yield from left_out(data)
    for name, labels in data["unknown_labels"].items():
        yield Paragraph(
            f"{name} was not trained on these labels, so it always misses them: {', '.join(labels)}."
        )


def _results(summary: Summary, names: dict[str, str]) -> Iterator[Block]:
    def cell(system: Summary, key: str) -> Number:
        layout = figure_layout(key)
        return number(
            system["metrics"][key], layout, "–".join(format(end, layout) for end in system["intervals"][key])
        )

    yield Heading("Results")
    yield Table(
        ["System", *names.values(), "Parameters", "Rows a second"],
        [
            [
                system["name"],
                *(cell(system, key) for key in names),
                Number(f"{system['parameters'] / 1e6:,.1f} M" if "parameters" in system else "–"),
                number(system.get("rows_per_second"), ",.0f"),
            ]
            for system in summary["systems"]
        ],
    )
    remarks = [f"Ranges are 95% bootstrap intervals from {RESAMPLES:,} resamples of the rows."]
    remarks += ["Accuracy and the macro and weighted F1 count words."] * (summary["task"] == "tagging")
    yield Paragraph(
        " ".join([*remarks, *summary["notes"], f"Speeds are for {summary['hardware']}."]), is_note=True
    )


def _differences(summary: Summary, names: dict[str, str]) -> Iterator[Block]:
    def verdict(test: Summary) -> str:
        winner = test["first" if test["difference"] > 0 else "second"]
        return "no difference shown" if test["p_value"] >= 0.05 else f"{winner} is better"

    layout = "+z" + figure_layout(summary["headline"])
    yield Heading("Do they differ? A paired bootstrap", 3)
    yield Table(
        ["First", "Second", f"Lead in {names[summary['headline']]}", "p", "At the 5% level"],
        [
            [
                test["first"],
                test["second"],
                number(
                    test["difference"], layout, " to ".join(format(end, layout) for end in test["interval"])
                ),
                number(test["p_value"], ".2g"),
                verdict(test),
            ]
            for test in summary["differences"]
        ],
    )
    if len(summary["differences"]) > 1:
        yield Paragraph("The p values are not corrected for the number of comparisons.", is_note=True)
    yield from spread_table(summary["spreads"], names)


def _conditions(summary: Summary, names: dict[str, str]) -> Iterator[Block]:
    data, systems = summary["data"], summary["systems"]
    explained = {
        RESPELLED: (
            "Under respelling",
            f"The same rows, with {data['words_respelled'] or 0:.0%} of the words in another romanised spelling, such "
            "as nhi for nahi. The rules are those of spelling_variants, which flatters a run that trained with it.",
        ),
        UNMASKED: (
            "Without masks and hashtags",
            "Account names, links and hashtags are taken out of the translations and the references, since copying "
            "gets them right.",
        ),
        WHOLE: (
            "On all rows",
            f"All {data['all_rows']:,} rows, with the duplicates and those that a run was trained on. This can flatter "
            "the runs, and is the figure to set beside one that was published for the whole file.",
        ),
    }
    for condition, (title, explanation) in explained.items():
        if condition in systems[0]["conditions"]:
            yield Heading(title)
            yield Paragraph(explanation)
            yield Table(
                ["System", *names.values()],
                [
                    [system["name"], *(_changed(system, condition, key) for key in names)]
                    for system in systems
                ],
            )


def _changed(system: Summary, condition: str, key: str) -> Number:
    value, layout = system["conditions"][condition][key], figure_layout(key)
    return number(value, layout, format(value - system["metrics"][key], "+z" + layout))


def _errors(runs: list[Summary], task: Task) -> Iterator[Block]:
    yield Heading("Errors")
    for place, run in enumerate(runs, 1):
        labels = dict(list(run["labels"].items())[:_MOST_LABELS_SHOWN])
        yield Heading(run["name"], 3)
        yield Table(
            ["Label", "Count", "Precision", "Recall", "F1", "Most often mistaken for"],
            [
                [
                    label,
                    number(row["count"], ","),
                    *(number(row[key], ".3f") for key in ("precision", "recall", "f1")),
                    next(
                        (
                            f"{other} ({count:,})"
                            for other, count in row["taken_for"].items()
                            if other != label
                        ),
                        "",
                    ),
                ]
                for label, row in labels.items()
            ],
        )
        if len(labels) < len(run["labels"]):
            yield Paragraph(f"The commonest {len(labels)} of {len(run['labels']):,} labels.", is_note=True)
        caption = "How often each label was given for each true one. The shade is the share of the row."
        yield Picture(f"labels-{place}", plots.label_confusion(labels), caption)
        if not run["examples"]:
            yield Paragraph("It made no mistake on these rows.")
        elif task.name == "tagging":
            rows = [[_short(example["text"]), _short(_wrong_tags(example))] for example in run["examples"]]
            yield Table(["A sample of the sentences with a mistake", "Word: really → given"], rows)
        else:
            rows = [
                [_both_texts(example), example["answer"], example["given"]] for example in run["examples"]
            ]
            yield Table(["A sample of the mistakes", "Really", "Given"], rows)


def _translations(runs: list[Summary]) -> Iterator[Block]:
    yield Heading("A sample of the translations")
    for examples in zip(*(run["examples"] for run in runs), strict=True):
        given = [[run["name"], _short(example["given"])] for run, example in zip(runs, examples, strict=True)]
        yield Table(
            ["Source", _short(examples[0]["text"])], [["Reference", _short(examples[0]["answer"])], *given]
        )


def _wrong_tags(example: Summary) -> str:
    words = zip(*(example[key].split(" ") for key in ("text", "answer", "given")), strict=True)
    return "; ".join(
        f"{word}: {true} → {given}" for word, true, given in words if true.casefold() != given.casefold()
    )


def _both_texts(example: Summary) -> str:
    return " ‖ ".join(_short(example[key]) for key in ("text", "text_pair") if example[key])


def _short(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS_SHOWN else text[:_MOST_CHARACTERS_SHOWN] + "…"
