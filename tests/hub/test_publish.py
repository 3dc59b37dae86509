import json
import re
import shutil

import pytest
from huggingface_hub import ModelCard, constants
from huggingface_hub.utils._xet import abort_xet_session
from transformers import pipeline

import jodi
from jodi.cli.main import main
from jodi.runs.run import load_model
from loopback_hub import DROP, DROP_AFTER, HTML_503, RATE_LIMIT_SECONDS, RATE_LIMITED, TOKEN, Repo
from support import record_of, sample_pairs

REPO = "asha/pairs"
FILES = {"README.md", "config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr("time.sleep", asked.append)
    return asked


@pytest.fixture
def xet_hub(hub, monkeypatch, tmp_path):
    """Large files go through the real Xet client, as they do for users."""
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    monkeypatch.setenv("HF_XET_CACHE", str(tmp_path / "xet"))
    monkeypatch.setenv("HF_XET_CLIENT_RETRY_MAX_ATTEMPTS", "0")
    abort_xet_session()
    yield hub
    abort_xet_session()


def test_a_new_repository_is_private_and_gets_one_commit(hub, tiny_run):
    url = jodi.publish(tiny_run, REPO).url
    repo = hub.models[REPO]
    assert (repo.private, repo.commits, set(repo.files)) == (True, 1, FILES)
    assert url.endswith(repo.sha)


def test_a_public_repository_needs_the_flag(hub, tiny_run):
    hub.models[REPO] = Repo()
    with pytest.raises(jodi.JodiError, match="--public"):
        jodi.publish(tiny_run, REPO)
    assert not hub.models[REPO].files and not hub.blobs
    jodi.publish(tiny_run, REPO, public=True)
    jodi.publish(tiny_run, "asha/new", public=True)
    assert set(hub.models[REPO].files) == FILES
    assert not hub.models["asha/new"].private


def test_no_text_path_token_or_stray_file_goes_up(hub, tiny_run, tiny_model, corpus, tmp_path):
    run = shutil.copytree(tiny_run, tmp_path / "run")
    (run / "model/notes.txt").write_text("mine")
    for name in ("config.json", "tokenizer_config.json"):
        settings = json.loads((run / "model" / name).read_text())
        leaks = {
            "_name_or_path": str(tiny_model),
            "vocab_file": str(tiny_model / "vocab.txt"),
            "token": TOKEN,
        }
        (run / "model" / name).write_text(json.dumps(settings | leaks))
    jodi.publish(run, REPO)
    assert set(hub.models[REPO].files) == FILES
    sent = b"".join(hub.models[REPO].files.values())
    secrets = [
        TOKEN,
        str(tmp_path.parent),
        corpus.name,
        *(side for pair in sample_pairs()[:120] for side in pair),
    ]
    assert [secret for secret in secrets if secret.encode() in sent] == []


@pytest.mark.parametrize("lora", [False, True])
def test_the_plain_pipeline_gives_the_same_answers(hub, train_tiny, tmp_path, lora):
    run = train_tiny(tmp_path / "run", lora=lora, max_steps=3, max_tokens=24)
    jodi.publish(run, REPO)
    pairs = [*sample_pairs()[300:320], ("A long one. " * 80, "छोटा।")]
    answers = pipeline("text-classification", model=REPO)(
        [{"text": a, "text_pair": b} for a, b in pairs], truncation=True
    )
    expected = load_model(run).predictor.predict(pairs)
    assert [answer["label"] for answer in answers] == [
        "translation" if p > 0.5 else "mismatch" for p in expected
    ]
    assert [answer["score"] for answer in answers] == pytest.approx(
        [max(p, 1 - p) for p in expected], abs=1e-5
    )
    assert load_model(REPO).threshold == record_of(run)["threshold"]


def test_the_card_has_the_measured_results_and_an_example_that_runs(hub, tiny_run, capsys):
    jodi.publish(tiny_run, REPO)
    card, results = ModelCard(hub.models[REPO].files["README.md"].decode()), record_of(tiny_run)["results"]
    assert (card.data.license, card.data.language) == ("apache-2.0", ["en", "hi"])
    assert card.data.eval_results[0].metric_value == round(results["test"]["accuracy"], 4)
    omission = results["noise"]["kinds"]["omission"]
    assert f"| omission | {omission['examples']} | {omission['caught']:.0%} |" in card.text
    exec(re.search(r"```python\n(.*?)```", card.text, re.DOTALL)[1], {})
    assert re.search("'label': '(translation|mismatch)'", capsys.readouterr().out)


def test_a_dry_run_sends_nothing(hub, tiny_run, monkeypatch, capsys):
    monkeypatch.delenv("HF_TOKEN")
    assert main(["publish", str(tiny_run), "--repo-id", REPO, "--dry-run"]) == 0
    shown = capsys.readouterr().out
    assert all(text in shown for text in (*FILES, "(private)", "## Results"))
    assert hub.requests == []


@pytest.mark.parametrize("route", ["/repos/create", "/preupload/", "/blobs/", "/commit/"])
@pytest.mark.parametrize(
    ("status", "message"),
    [(401, "did not accept"), (403, "may not write"), (429, "limiting"), (DROP, "connection")],
)
def test_a_lasting_fault_is_explained(hub, tiny_run, route, status, message):
    hub.fail(route, status, times=100)
    with pytest.raises(jodi.JodiError, match=message) as raised:
        jodi.publish(tiny_run, REPO)
    assert TOKEN not in str(raised.value)
    assert not any(repo.commits for repo in hub.models.values())


@pytest.mark.parametrize("fault", [429, 503, DROP, DROP_AFTER])
def test_a_passing_fault_still_ends_in_one_commit(hub, tiny_run, fault):
    hub.fail("/commit/", fault)
    jodi.publish(tiny_run, REPO)
    assert (hub.models[REPO].commits, set(hub.models[REPO].files)) == (1, FILES)


@pytest.mark.parametrize("route", ["/xet-write-token/", "/xorb", "/v1/shards"])
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (401, "did not accept"),
        (403, "may not write"),
        (413, "refused"),
        (429, "limiting"),
        (DROP, "connection"),
    ],
)
def test_a_lasting_fault_of_xet_is_explained(xet_hub, tiny_run, route, fault, message):
    xet_hub.fail(route, fault, times=100)
    with pytest.raises(jodi.JodiError, match=message):
        jodi.publish(tiny_run, REPO)
    assert xet_hub.models[REPO].commits == 0


@pytest.mark.parametrize("fault", [RATE_LIMITED, 503, DROP])
def test_a_passing_fault_of_xet_still_ends_in_one_commit(xet_hub, tiny_run, waits, fault):
    xet_hub.fail("/xorb", fault, times=3)
    jodi.publish(tiny_run, REPO)
    assert (xet_hub.models[REPO].commits, set(xet_hub.models[REPO].files)) == (1, FILES)
    assert (sum(waits) > 300) == (fault == RATE_LIMITED)


def test_publishing_waits_as_long_as_the_rate_limit_asks(hub, tiny_run, waits):
    hub.fail("/commit/", RATE_LIMITED)
    jodi.publish(tiny_run, REPO)
    assert (hub.models[REPO].commits, waits) == (1, [RATE_LIMIT_SECONDS + 1])


@pytest.mark.parametrize("route", ["/api/models/", "/validate-yaml", "/preupload/", "/commit/"])
def test_an_html_error_page_is_a_passing_fault(hub, tiny_run, route):
    hub.fail(route, HTML_503, times=100)
    with pytest.raises(jodi.JodiError, match="in trouble"):
        jodi.publish(tiny_run, REPO)
    del hub.faults[1:]
    jodi.publish(tiny_run, REPO)
    assert hub.models[REPO].commits == 1


def test_a_refused_card_is_explained(hub, tiny_run, waits):
    hub.card_errors = ['"license" must be one of the known ones']
    with pytest.raises(jodi.JodiError, match=r'(?s)refused the card.*"license" must be'):
        jodi.publish(tiny_run, REPO)
    assert (hub.models[REPO].commits, waits) == (0, [])


def test_mistakes_are_named_before_anything_is_sent(hub, tiny_run, tiny_model, monkeypatch):
    with pytest.raises(jodi.JodiError, match="USER/NAME"):
        jodi.publish(tiny_run, "no-user")
    with pytest.raises(jodi.JodiError, match="not a run folder"):
        jodi.publish(tiny_model, REPO)
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(jodi.JodiError, match="hf auth login"):
        jodi.publish(tiny_run, REPO)
    assert hub.requests == []
