"""Made-up Hinglish data and tiny sequence-to-sequence models."""

import string
from random import Random

from support import sample_pairs, write_pairs

HINDI = ["nahi", "bahut", "kya", "yaar", "accha", "hai", "kal", "phir", "mera", "karna", "zaroor", "dekha"]
ENGLISH = [
    "train",
    "late",
    "movie",
    "office",
    "good",
    "bad",
    "today",
    "phone",
    "team",
    "match",
    "very",
    "rain",
]
NAMES = ["Asha Rao", "Vikram", "Meena Das"]


def tagged_sentences(count, seed=0):
    random = Random(seed)
    return [
        [
            (word, "hi" if word in HINDI else "en")
            for word in random.sample(HINDI + ENGLISH, random.randint(4, 9))
        ]
        for _ in range(count)
    ]


def with_names(sentences):
    def named(place, sentence):
        name = [
            (word, "I-PER" if number else "B-PER") for number, word in enumerate(NAMES[place % 3].split())
        ]
        plain = [(word, "O") for word, _ in sentence]
        return plain[:2] + name + plain[2:]

    return [named(place, sentence) for place, sentence in enumerate(sentences)]


def write_conll(path, sentences):
    text = "".join("".join("\t".join(row) + "\n" for row in sentence) + "\n" for sentence in sentences)
    path.write_text(text, encoding="utf-8")
    return path


def opinions(count, seed=0):
    random = Random(seed)
    moods = {"good": "positive", "bad": "negative", "today": "neutral"}
    return [
        (" ".join([word := random.choice(list(moods)), *random.sample(HINDI, 5)]), moods[word])
        for _ in range(count)
    ]


def posts(count, seed=0):
    """Hinglish, and a translation that keeps the English words."""
    return [
        (
            "@user " + " ".join(word for word, _ in sentence) + " hai",
            f"@user the {seed} {place} " + " ".join(word for word, tag in sentence if tag == "en"),
        )
        for place, sentence in enumerate(tagged_sentences(count, seed))
    ]


def write_task_data(task, path, count, seed=0):
    if task == "tagging":
        return write_conll(path.with_suffix(".conll"), tagged_sentences(count, seed))
    if task == "classification":
        return write_pairs(path.with_suffix(".tsv"), opinions(count, seed), ("text", "label"))
    return write_pairs(path.with_suffix(".tsv"), posts(count, seed), ("hinglish", "english"))


def tiny_seq2seq(kind, vocab_size, **settings):
    import torch
    from transformers import AutoConfig, AutoModelForSeq2SeqLM

    if kind == "nllb":
        each = {"layers": 1, "attention_heads": 2, "ffn_dim": 32, "layerdrop": 0.0}
        sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in each.items()}
    else:
        sizes = {"d_kv": 8, "d_ff": 32, "num_layers": 2, "num_heads": 2, "decoder_start_token_id": 0}
    config = AutoConfig.for_model(
        "m2m_100" if kind == "nllb" else kind, vocab_size=vocab_size, d_model=16, **sizes | settings
    )
    torch.manual_seed(0)
    return AutoModelForSeq2SeqLM.from_config(config)


def build_tiny_translator(folder, kind):
    """Like the real ones, T5 has Latin letters only, and mT5 and NLLB also have Devanagari."""
    from transformers import NllbTokenizer, T5Tokenizer

    letters = ["▁", *string.ascii_letters, *string.digits, *string.punctuation]
    letters += map(chr, range(0x900, 0x980)) if kind != "t5" else ()
    if kind == "nllb":
        tokens = ["<s>", "<pad>", "</s>", "<unk>", *letters]
        tokenizer = NllbTokenizer(vocab={token: number for number, token in enumerate(tokens)}, merges=[])
    else:
        words = {*HINDI, *ENGLISH, "@user", "the"}
        words |= {
            word for pair in sample_pairs()[:40] for word in " ".join(pair[: 1 + (kind != "t5")]).split()
        }
        pieces = ["<pad>", "</s>", "<unk>", *letters, *(f"▁{word}" for word in sorted(words))]
        tokenizer = T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=0)
    tokenizer.save_pretrained(folder)
    tiny_seq2seq(kind, len(tokenizer)).save_pretrained(folder)
    return folder
