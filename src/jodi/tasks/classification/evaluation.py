"""The report on classifiers."""

from jodi.document import Table
from jodi.errors import JodiError
from jodi.tasks.evaluation import ReportEntry
from jodi.tasks.labelling.evaluation import LabellingEvaluation
from jodi.tasks.text_evaluation import shortened


class ClassificationEvaluation(LabellingEvaluation):
    def prepare(self) -> None:
        for run in self.runs:
            if run.task.text_count not in (None, 2 if self.examples[0].text_pair else 1):
                raise JodiError(
                    f"{run.name} reads {'two texts' if run.task.text_count == 2 else 'one text'} in each row, and the "
                    "test data does not fit that. Choose the columns with --src-column and --tgt-column."
                )
        super().prepare()

    def mistakes(self, examples: list[ReportEntry]) -> Table:
        rows = [
            [
                " ‖ ".join(shortened(row[key]) for key in ("text", "text_pair") if row[key]),
                row["answer"],
                row["given"],
            ]
            for row in examples
        ]
        return Table(["A sample of the mistakes", "Really", "Given"], rows)
