import pytest
import torch
from transformers import AutoTokenizer

from jodi.runtime.generation import FastGenerator
from jodi.tasks.example import Example
from jodi.tasks.translation.loops import LoopGuard
from jodi.tasks.translation.restoring import restored
from jodi.tasks.translation.task import TranslationTask
from task_support import tiny_seq2seq


@pytest.fixture(scope="module")
def tokenizer(tiny_translators):
    return AutoTokenizer.from_pretrained(tiny_translators["t5"])


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("mast 😀 hai 🙏", "great <unk> it is <unk>", "great 😀 it is 🙏"),
        ("café chalo", "go to the caf<unk>", "go to the café"),
        ("mast hai😀", "it is great<unk>", "it is great😀"),
        ("mast hai", "great <unk>", "great"),
    ],
)
def test_lost_characters_come_back_from_the_source(tokenizer, source, translation, expected):
    assert restored(translation, source, tokenizer) == expected


def test_a_loop_is_stopped_unless_the_source_has_it():
    guard = LoopGuard([[1, 2], [5, 6, 7] * 3])
    said = torch.tensor([[0, 5, 6, 7, 5, 6, 7, 5, 6], [0, 1, 2, 3, 5, 6, 7, 5, 6]]).repeat(2, 1)
    assert guard(said, torch.zeros(4, 9)).isinf().nonzero().tolist() == [[0, 7]]


def test_a_target_without_words_is_not_trained_on(tokenizer):
    items = [Example("kal hai", ")"), Example(":)", ":)"), Example("kal", "today")]
    assert len(TranslationTask({}).encode(items, tokenizer)["labels"]) == 2


@pytest.mark.parametrize("kind", ["t5", "mt5", "nllb"])
def test_the_fast_search_is_the_stock_one(kind):
    model = tiny_seq2seq(kind, 50).eval()
    model.generation_config.num_beams = 3
    mask = (torch.arange(9) < torch.tensor([9, 4, 7])[:, None]).long()
    inputs = {"input_ids": torch.randint(4, 50, (3, 9)), "attention_mask": mask}
    fast = FastGenerator(model, "fp32").generate(inputs, 12, lambda _, scores: scores)
    assert fast.tolist() == model.generate(**inputs, max_length=12).tolist()
