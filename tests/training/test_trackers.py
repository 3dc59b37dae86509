import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from transformers import TrainerCallback

from jodi import JodiError
from support import record_of


def test_tensorboard_and_callbacks_get_the_run_s_losses(train_tiny, tmp_path):
    seen = []

    class Watcher(TrainerCallback):
        def on_log(self, args, state, control, logs, **_):
            seen.append((args.run_name, logs.get("loss")))

    run = train_tiny(
        tmp_path, max_steps=3, report_to="tensorboard", run_name="first try", callbacks=[Watcher()]
    )
    history, log = record_of(run)["history"], EventAccumulator(str(run / "tensorboard")).Reload()
    losses = [entry["loss"] for entry in history if "loss" in entry]
    assert [event.value for event in log.Scalars("train/loss")] == pytest.approx(losses) and len(losses) == 3
    assert [event.step for event in log.Scalars("eval/loss")] == [3]
    assert seen[:3] == [("first try", loss) for loss in losses]


def test_a_tracker_that_is_not_installed_is_named(train_tiny, tmp_path):
    with pytest.raises(JodiError, match=r"names tensorbord.*tensorboard"):
        train_tiny(tmp_path, report_to="tensorbord")
