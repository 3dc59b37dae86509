"""Training steps replayed as CUDA graphs. At a batch of 32, a GPU otherwise spends most of a step waiting for Python.

Batches are padded to a few lengths. Each shape gets a graph of the forward and backward passes, and one more graph
clips the gradients and runs AdamW. Whatever changes between steps lives in tensors that the graphs read.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from jodi.runtime.fast import attempt, require_close
from jodi.runtime.fast.recording import Recorder, Work, recorder_for
from jodi.runtime.hardware import to_device
from jodi.runtime.pretrained import window_of

Tensors = dict[str, Tensor]
# The tests show that these never read a tensor's value in Python, which a graph cannot do.
REPLAYABLE_MODELS = {"albert", "bert", "distilbert", "electra", "roberta", "xlm-roberta"}
_MOST_GRAPHS = 128
_IGNORED_LABEL = -100
_CHECKED_RATE = 1e-3


def replayed_steps(
    model: Any,
    loss_of: Callable[[Tensors], Tensor],
    optimizer: Any,
    max_norm: float,
    precision: str,
    batch: Tensors,
) -> "ReplayedSteps | None":
    """For a single process. `batch` is what the graphs are checked on, and the model is left as it was."""
    # fp16 needs a loss scale, which is adjusted in Python.
    is_suited = model.config.model_type in REPLAYABLE_MODELS and precision != "fp16"
    if not is_suited or batch["input_ids"].ndim != 2 or not (recorder := recorder_for(model.device)):
        return None
    build = partial(ReplayedSteps, model, loss_of, optimizer, max_norm, precision, batch, recorder)
    return attempt("CUDA graphs", build)


def rounded_length(length: int) -> int:
    """Up to a multiple of 8 for short rows, and by less than a quarter for long ones."""
    step = max(8, 2 ** (length.bit_length() - 3))
    return -(-length // step) * step


class ReplayedSteps:
    def __init__(
        self,
        model: Any,
        loss_of: Callable[[Tensors], Tensor],
        optimizer: Any,
        max_norm: float,
        precision: str,
        batch: Tensors,
        recorder: Recorder,
    ) -> None:
        self._model, self._loss_of, self._optimizer, self._max_norm = model, loss_of, optimizer, max_norm
        self._recorder: Recorder | None = recorder
        self._device, self._pad_id = model.device, model.config.pad_token_id or 0
        self._graphs: dict[tuple[torch.Size, ...], tuple[Tensors, Work]] = {}
        self._loss, self.gradient_norm = torch.zeros(2, device=self._device)
        self._rates = [torch.zeros((), device=self._device) for _ in optimizer.param_groups]
        self._weights = [weight for group in optimizer.param_groups for weight in group["params"]]
        self._gradients: list[Tensor] = []
        self._check_gradients(batch, recorder, precision)
        self._update = self._checked_update(recorder)

    def accumulate(self, batch: Tensors) -> Tensor:
        """Add the batch's gradients to those since the last update, and give its loss. Nothing waits for the GPU."""
        padded = self._padded(batch)
        shapes = tuple(values.shape for values in padded.values())
        if shapes not in self._graphs:
            self._graphs[shapes] = self._graph_for(padded)
        inputs, replay = self._graphs[shapes]
        self._fill(inputs, padded)
        replay()
        return self._loss.clone()

    def update(self) -> None:
        """Clip, step the optimiser at the learning rates that its groups now have, and clear the gradients."""
        for rate, group in zip(self._rates, self._optimizer.param_groups, strict=True):
            rate.fill_(group["lr"])
        self._update()

    def _padded(self, batch: Tensors) -> Tensors:
        shape = batch["input_ids"].shape
        extra = max(0, min(rounded_length(shape[1]), window_of(self._model.config)) - shape[1])
        fillers = {"input_ids": self._pad_id, "labels": _IGNORED_LABEL}
        return {
            name: nn.functional.pad(values, (0, extra), value=fillers.get(name, 0))
            if values.shape == shape
            else values
            for name, values in batch.items()
        }

    def _fill(self, inputs: Tensors, batch: Tensors) -> None:
        for name, values in batch.items():
            inputs[name].copy_(to_device(values, self._device))

    def _copy_on_device(self, batch: Tensors) -> Tensors:
        return {name: values.to(self._device, copy=True) for name, values in batch.items()}

    def _graph_for(self, padded: Tensors) -> tuple[Tensors, Work]:
        """Past the most graphs, and after a failure, the same work is run unrecorded."""
        inputs, replay = self._copy_on_device(padded), None
        work = partial(self._add_gradients, inputs)
        if self._recorder and len(self._graphs) < _MOST_GRAPHS:
            # Dropout must not depend on whether a shape is new, or a resumed run would differ.
            devices = [self._device] if self._device.type == "cuda" else []
            with torch.random.fork_rng(devices), _restoring(self._gradients):
                replay = attempt("further CUDA graphs", partial(self._recorder.record, work))
            if replay is None:
                # A failed capture spoils the generator state that the earlier graphs draw their dropout from.
                self._recorder, self._graphs = None, {}
                self._update = partial(self._apply_gradients, None)
        return inputs, replay or work

    def _add_gradients(self, inputs: Tensors) -> None:
        loss = self._loss_of(inputs)
        torch._foreach_add_(self._gradients, torch.autograd.grad(loss, self._weights))
        self._loss.copy_(loss.detach())

    def _apply_gradients(self, rates: list[Tensor] | None) -> None:
        """With `rates`, in the form that a graph needs. The scheduler and checkpoints only ever see the usual one."""
        groups = self._optimizer.param_groups
        usual = [{"lr": group["lr"], "capturable": group["capturable"]} for group in groups]
        is_capturing = self._device.type == "cuda" and torch.cuda.is_current_stream_capturing()
        try:
            for group, rate in zip(groups, rates or (), strict=False):
                group.update(lr=rate, capturable=is_capturing)
            for weight, gradient in zip(self._weights, self._gradients, strict=True):
                weight.grad = gradient
            self.gradient_norm.copy_(nn.utils.clip_grad_norm_(self._weights, self._max_norm or torch.inf))
            self._optimizer.step()
            torch._foreach_zero_(self._gradients)
        finally:
            for weight in self._weights:
                weight.grad = None
            for group, settings in zip(groups, usual, strict=True):
                group.update(settings)

    def _check_gradients(self, batch: Tensors, recorder: Recorder, precision: str) -> None:
        """Without dropout, a graph that was recorded on other tokens must give the unpadded batch's gradients."""
        try:
            self._model.eval()
            stock = torch.autograd.grad(
                self._loss_of(self._copy_on_device(batch)), self._weights, allow_unused=True
            )
            # AdamW leaves a weight with no gradient alone, and does not even decay it.
            self._weights = [
                weight for weight, part in zip(self._weights, stock, strict=True) if part is not None
            ]
            self._gradients = [torch.zeros_like(weight) for weight in self._weights]
            padded = self._padded(batch)
            inputs = self._copy_on_device(padded)
            inputs["input_ids"].fill_(self._pad_id)
            # A memory pool goes when its last graph does, so this one is kept.
            self._checking_graph = recorder.record(partial(self._add_gradients, inputs))
        finally:
            self._model.train()
        torch._foreach_zero_(self._gradients)
        self._fill(inputs, padded)
        self._checking_graph()
        require_close(
            _sample(self._gradients), _sample([part for part in stock if part is not None]), precision
        )

    def _checked_update(self, recorder: Recorder) -> Work:
        """On the first check's gradients, a graph recorded at another learning rate must move the weights alike."""
        for weight in self._weights:
            # AdamW would make its state in its first step, and a graph would make it anew in every step.
            if not self._optimizer.state[weight]:
                moments = {name: torch.zeros_like(weight) for name in ("exp_avg", "exp_avg_sq")}
                self._optimizer.state[weight] = {"step": torch.zeros((), device=self._device), **moments}
        state = [values for weight in self._weights for values in self._optimizer.state[weight].values()]
        touched, before = [*self._weights, *self._gradients, *state], _sample(self._weights)

        with _restoring(touched):
            replay = recorder.record(partial(self._apply_gradients, self._rates))
        changes, groups = [], self._optimizer.param_groups
        scheduled = [group["lr"] for group in groups]
        try:
            for rate, group in zip(self._rates, groups, strict=True):
                group["lr"] = _CHECKED_RATE
                rate.fill_(_CHECKED_RATE)
            for update in (replay, partial(self._apply_gradients, None)):
                with _restoring(touched):
                    update()
                    changes.append(_sample(self._weights) - before)
        finally:
            for group, scheduled_rate in zip(groups, scheduled, strict=True):
                group["lr"] = scheduled_rate
        require_close(changes[0], changes[1], "fp32")
        torch._foreach_zero_(self._gradients)
        return replay


@contextmanager
def _restoring(tensors: list[Tensor]) -> Iterator[None]:
    saved = [values.detach().clone() for values in tensors]
    try:
        yield
    finally:
        with torch.no_grad():
            for values, original in zip(tensors, saved, strict=True):
                values.copy_(original)


def _sample(tensors: list[Tensor]) -> Tensor:
    """Enough of each to compare."""
    return torch.cat([values.detach().flatten()[:: 1 + values.numel() // 10_000] for values in tensors])
