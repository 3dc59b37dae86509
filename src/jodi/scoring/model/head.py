"""The network that judges a pair from a frozen encoder's token states.

It has one stage for each of a few layers. A stage aligns the two sides, compares each token with its counterpart,
and gives a verdict, so a clear pair can leave before the deeper layers run.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize, pad

from jodi.scoring.model.alignment import align
from jodi.scoring.model.evidence import FEATURES, Evidence, Padding
from jodi.scoring.model.fitted import Arrays
from jodi.scoring.opinions import FAULTS

_RANK = 48
_UNITS = 96
_MATCH_FEATURES = 6


class Reading(NamedTuple):
    """Of tokens end to end: unit vectors to align by, and their learned projections."""

    vectors: Tensor
    projected: Tensor


class Finding(NamedTuple):
    """Log-odds, with the pair as the first axis. Tuples hold the English side first."""

    true: Tensor
    faults: Tensor
    doubts: tuple[Tensor, ...]  # that each token has no counterpart
    hidden: tuple[Tensor, ...]

    def without_fault(self, fault: str, pairs: Tensor) -> "Finding":
        """Knowing that these pairs do not have the fault."""
        faults = self.faults.clone()
        faults[:, FAULTS.index(fault)].masked_fill_(pairs, -torch.inf)
        return self._replace(true=self.true + self.faults.logsumexp(1) - faults.logsumexp(1), faults=faults)


class Stage(nn.Module):
    centre: Tensor
    spread: Tensor

    def __init__(self, width: int, is_first: bool) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.project = nn.Linear(width, 2 * _RANK, bias=False)
        # Both sides share these, so that errors made in English teach errors in every other language too.
        self.compare = nn.Linear(4 * _RANK + (0 if is_first else _UNITS), _UNITS)
        self.weigh = nn.Linear(2 * _MATCH_FEATURES + FEATURES + 1, _UNITS, bias=False)
        self.surround = nn.Linear(3 * _UNITS, _UNITS)
        self.doubt = nn.Linear(_UNITS, 1)
        self.judge = nn.Sequential(
            nn.Linear(4 * _UNITS + 7, _UNITS), nn.GELU(), nn.Linear(_UNITS, 1 + len(FAULTS))
        )

    def standardise_to(self, states: Tensor) -> None:
        """A few dimensions of an encoder are large for every token, and would rule the cosines."""
        self.spread, self.centre = torch.std_mean(normalize(states.float()), 0)

    def read(self, states: Tensor) -> Reading:
        vectors = _made_unit(
            _made_unit(states.to(torch.float32, copy=True)).sub_(self.centre).mul_(1 / self.spread)
        )
        projected = self.project(vectors) * vectors.shape[1] ** 0.5
        return Reading(vectors.to(projected.dtype), projected)

    def forward(
        self, reading: Reading, sides: Sequence[Padding], evidence: Evidence, before: Sequence[Tensor] = ()
    ) -> Finding:
        """`before` has the hidden states of the stage before."""
        english, indic = (side.take(reading.vectors) for side in sides)
        cosines = (english @ indic.mT).float()
        similarity = cosines + evidence.prior
        alignment = align(similarity, sides[0].present[:, :, None] & sides[1].present[:, None])
        matrices = cosines, similarity, alignment.mutual
        views = (*matrices, *alignment), tuple(each.mT for each in (*matrices, *alignment[::-1]))
        projected = [side.take(reading.projected) for side in sides]
        hidden, doubts, pooled = [], [], []
        for this, other in ((0, 1), (1, 0)):
            weights, mask = views[this][3], sides[this].present[:, :, None]
            size = mask.sum(1).float()
            matches = _matches(*views[this]) * mask
            # Against the sentence's average, one poor match means more in a pair that is otherwise clear.
            overall = (matches.sum(1) / size)[:, None].expand_as(matches)
            facts = torch.cat([matches, overall, evidence[this], torch.full_like(matches[:, :, :1], this)], 2)
            token, token_rest = projected[this].chunk(2, 2)
            match, match_rest = (weights @ projected[other]).chunk(2, 2)
            inputs = torch.cat(
                [token, match, token * match, (token_rest - match_rest).abs(), *before[this : this + 1]], 2
            )
            mask = mask.to(inputs.dtype)
            states = gelu(self.compare(inputs) + self.weigh(facts)) * mask
            padded = pad(states, (0, 0, 1, 1))
            states = (
                states + gelu(self.surround(torch.cat([padded[:, :-2], states, padded[:, 2:]], 2)))
            ) * mask
            doubt = self.doubt(states).squeeze(2).float().masked_fill(~sides[this].present, -30)
            hidden.append(states)
            doubts.append(doubt)
            summary = (
                doubt.logsumexp(1, keepdim=True) / 4,
                doubt.sigmoid().sum(1, keepdim=True).log1p(),
                size.log() - 3,
            )
            pooled += [states.max(1).values.relu(), states.sum(1) / size, *summary]
        sentences = [
            normalize((side.present[:, None].to(tokens.dtype) @ tokens)[:, 0])
            for side, tokens in zip(sides, (english, indic), strict=True)
        ]
        outputs = self.judge(
            torch.cat([*pooled, 2 * (sentences[0] * sentences[1]).sum(1, keepdim=True)], 1)
        ).float()
        return Finding(outputs[:, 0], outputs[:, 1:], tuple(doubts), tuple(hidden))


def _made_unit(rows: Tensor) -> Tensor:
    """In place, which is several times faster than `normalize`."""
    return rows.mul_(1 / torch.linalg.vector_norm(rows, dim=1, keepdim=True).clamp(min=1e-9))


def _matches(cosines: Tensor, similarity: Tensor, mutual: Tensor, given: Tensor, received: Tensor) -> Tensor:
    """How well each row's token is matched. `given` is its weight on the other side, and `received` theirs on it."""
    uncontested = (2 * similarity - similarity.amax(1, keepdim=True).clamp(min=0)).amax(2)
    features = [
        4 * (given * cosines).sum(2) - 2,
        4 * similarity.amax(2) - 2,
        3 * uncontested - 1,
        2 * mutual.sum(2).clamp(max=2) - 1,
        2 * received.sum(2).clamp(max=4).sqrt() - 1,
        2 * given.amax(2) - 1,
    ]
    return torch.stack(features, 2)


class Head(nn.ModuleList):
    def __init__(self, width: int, stages: int) -> None:
        super().__init__(Stage(width, is_first=not number) for number in range(stages))

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        head = cls(len(arrays["0.centre"]), sum(name.endswith(".centre") for name in arrays))
        head.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
        return head

    def to_arrays(self) -> Arrays:
        """In half precision, which halves the file and changes no verdict."""
        return {name: tensor.half().cpu().numpy() for name, tensor in self.state_dict().items()}

    @property
    def device(self) -> torch.device:
        return self[0].centre.device
