"""What a run starts from: a pretrained model, an earlier run whose history it inherits, or nothing."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import yaml
from huggingface_hub import metadata_load

from jodi.corpus.splits import Hashes
from jodi.runs.record import BaseModelRecord, EarlierStage
from jodi.runs.run import Run, load_model
from jodi.runtime.model_files import find_file, is_hub_id


@dataclass
class Start:
    """`seen` hashes the sentences that it was trained on before, and `seen_all` says that none is missing."""

    model: str = ""
    fingerprint: str = ""
    base: BaseModelRecord = field(default_factory=BaseModelRecord)
    seen: Hashes = field(default_factory=lambda: np.empty(0, np.uint64))
    seen_all: bool = True
    # What a card must say of the runs that came before, oldest first.
    stages: list[EarlierStage] = field(default_factory=list)


def find_start(name: str) -> Start:
    if not name:
        return Start()
    path = Path(name).expanduser()
    # The Hub's oldest models have no user in their names.
    is_on_hub = not path.exists() and (is_hub_id(name) or "/" not in name)
    run = Run(name, name) if is_on_hub else load_model(name)
    base = BaseModelRecord(hub_id=name if is_on_hub else run.metadata.get("base_model"))
    start = Start(run.model, run.fingerprint, base, seen_all=not run.metadata)
    if run.record and (seen := run.seen()) is not None:
        data = run.record.data
        stage = EarlierStage(task=run.record.task, rows=data.rows["train"], hub_datasets=data.hub_datasets)
        start.seen, start.seen_all, start.stages = seen, data.seen_all, [*run.record.earlier_stages, stage]
    base.licence = run.record.base_model.licence if run.record else _licence_of(run.model)
    return start


def _licence_of(model: str) -> str | None:
    """As the model's card states it."""
    card = find_file(model, "README.md")
    try:
        licence = (metadata_load(Path(card)) or {}).get("license") if card else None
    except (ValueError, yaml.YAMLError):
        return None
    licence = licence[0] if isinstance(licence, list) and licence else licence
    return licence if isinstance(licence, str) else None
