"""The report on taggers."""

from jodi.document import Table
from jodi.tasks.evaluation import ReportEntry
from jodi.tasks.labelling.evaluation import LabellingEvaluation
from jodi.tasks.text_evaluation import shortened


class TaggingEvaluation(LabellingEvaluation):
    remarks = ("Accuracy and the macro and weighted F1 count words.",)

    def mistakes(self, examples: list[ReportEntry]) -> Table:
        rows = [[shortened(example["text"]), shortened(_wrong_tags(example))] for example in examples]
        return Table(["A sample of the sentences with a mistake", "Word: really → given"], rows)


def _wrong_tags(example: ReportEntry) -> str:
    words = zip(*(example[key].split(" ") for key in ("text", "answer", "given")), strict=True)
    return "; ".join(
        f"{word}: {true} → {given}" for word, true, given in words if true.casefold() != given.casefold()
    )
