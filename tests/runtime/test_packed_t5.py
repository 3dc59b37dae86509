import pytest
import torch

from jodi.runtime.fast.packed_t5 import PackedT5Forward
from jodi.runtime.fast.unpadded_training import training_unpadded
from task_support import tiny_seq2seq


@pytest.mark.parametrize(
    ("kind", "settings"),
    [("t5", {}), ("t5", {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}), ("mt5", {})],
)
def test_the_loss_and_gradients_are_the_stock_model_s(kind, settings):
    model = tiny_seq2seq(kind, 50, dropout_rate=0.0, **settings).train()
    mask = (torch.arange(9) < torch.tensor([9, 4, 7, 1])[:, None]).long()
    labels = torch.randint(1, 50, (4, 12)).masked_fill(
        torch.arange(12) >= torch.tensor([3, 12, 1, 8])[:, None], -100
    )
    inputs = {"input_ids": torch.randint(1, 50, (4, 9)) * mask, "attention_mask": mask, "labels": labels}

    def outcome(forward):
        loss = forward(**inputs).loss
        return loss, *torch.autograd.grad(3 * loss, list(model.parameters()))

    stock = outcome(model)
    with training_unpadded(model, "fp32", first_token_only=False):
        assert isinstance(model.forward, PackedT5Forward)
        torch.testing.assert_close(outcome(model), stock, atol=1e-4, rtol=1e-4)
