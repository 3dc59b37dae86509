"""The part of a job's record that may be published: its figures and settings, and no name of a local file."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError, field_validator

from jodi.document import Table
from jodi.errors import JodiError
from jodi.runtime.model_files import is_hub_id


class _Counts(BaseModel):
    rows: int
    kept: int
    reasons: dict[str, int]


class _Model(BaseModel):
    name: str
    fingerprint: str

    @field_validator("name")
    @classmethod
    def _unless_local(cls, name: str) -> str:
        return name if name in ("built-in", "loaded in Python") or is_hub_id(name) else "a local model"


class _Settings(BaseModel):
    """`exclude` counts the test sets, and `labels` says whether a person's marks were obeyed."""

    language: str | None = None
    checks: bool | None = None
    threshold: float | None = None
    fast: bool | None = None
    allow: list[str] = []
    unjudged: str | None = None
    repair: bool | None = None
    sample: int | None = None
    keep_top: str | None = None
    keep_duplicates: bool | None = None
    best_translation: bool | None = None
    exclude: int | None = None
    labels: bool | None = None

    @field_validator("exclude", "labels", mode="before")
    @classmethod
    def _counted(cls, names: Any) -> Any:
        return len(names) if isinstance(names, list) else bool(names)


class JobRecord(_Counts):
    """A key that is not listed here is left out, so that a new one cannot leak."""

    format: Literal[1]
    command: Literal["score", "filter"]
    versions: dict[str, str]
    model: _Model | None
    settings: _Settings
    threshold: float | None
    exceptions: dict[str, int]
    languages: dict[str, _Counts]

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            record = cls.model_validate_json(path.read_text(encoding="utf-8-sig"))
        except OSError as error:
            raise JodiError(f"Cannot read the record {path}: {error.strerror}.") from None
        except (ValidationError, UnicodeDecodeError):
            raise JodiError(
                f"{path} is not a record that this Jodi can read. Write one with: jodi filter ... --record FILE"
            ) from None
        if record.settings.sample:
            raise JodiError(f"{path} is the record of a --sample preview. Give that of the whole job.")
        return record

    def accounts_for(self, rows: int) -> bool:
        return rows == self.kept or (rows == self.rows and self.command == "score")

    @property
    def reasons_table(self) -> Table:
        return Table(
            ["Rejected as", "Rows"], [[reason, f"{rows:,}"] for reason, rows in self.reasons.items()]
        )

    @property
    def settings_table(self) -> Table:
        settings = {"model": self.model.name if self.model else "scores read from the input"}
        settings |= {
            name: ", ".join(value) if isinstance(value, list) else str(value)
            for name, value in self.settings.model_dump(exclude_defaults=True).items()
        }
        settings["versions"] = ", ".join(map(" ".join, self.versions.items()))
        return Table(["Setting", "Value"], list(settings.items()))
