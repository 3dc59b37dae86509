"""The review page in a real browser, from opening it to the marks that `filter --labels` obeys."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright
from stand_in import ALSO_GOOD, BAD, GOOD, StandIn, numbered, text_of, written

from jodi import filter_corpus, score_corpus
from jodi.corpus.pairs import read_pairs

IN, OUT, PAGE, MARKS = Path("in.tsv"), Path("out.tsv"), Path("page.html"), Path("marks.tsv")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
MARKUP = '</script><!-- <script>document.title = "bad"</script><img src=x onerror=alert(1)> {{ 7 * 7 }}'
URDU = "Google نے نیا فون پیش کیا۔"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH, as from `apt install chromium`")


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """Every test also shows that the page raises no error and asks for nothing but itself."""
    with browser.new_context() as context:
        page, faults = context.new_page(), list[Any]()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url.endswith(PAGE.name) or faults.append(request.url))
        yield page
    assert not faults


def review(page: Page, source: Any, **settings: Any) -> None:
    filter_corpus(source, output=OUT, report=PAGE, **{"model": StandIn(), **settings})
    page.goto(PAGE.absolute().as_uri())


def press(page: Page, keys: str) -> None:
    for key in keys:
        page.keyboard.press(key)


def download(page: Page) -> Path:
    with page.expect_download() as started:
        page.get_by_role("button", name="Download marks").click()
    started.value.save_as(MARKS)
    return MARKS


def sentences(page: Page) -> list[str]:
    return page.locator("#rows .side").all_text_contents()[::2]


def test_marks_from_the_keyboard_outlast_a_reload_and_are_obeyed(page: Page) -> None:
    grade = "Pupil got grade {}.\tछात्र के अंक।".format
    review(page, written(IN, "\n".join([GOOD, grade(47), BAD, grade(52), grade(44), ALSO_GOOD])))
    assert [text[-3:-1] for text in sentences(page)[:3]] == ["52", "47", "44"]
    # Mark three rows, undo the third, mark it again, and go back to clear it.
    press(page, "wrruwkx")
    page.reload()
    expect(page.locator("#marks")).to_have_text("1 right, 1 wrong")
    expect(page.locator("[aria-pressed=true]")).to_have_text(["✗ Wrong translation", "✓ Right translation"])
    expect(page.locator("[aria-current=true]")).to_contain_text("grade 44")
    summary = filter_corpus(IN, output=OUT, labels=download(page), model=StandIn())
    assert (text_of(OUT).splitlines(), summary.marked) == ([GOOD, grade(47), ALSO_GOOD], 2)


def test_marks_hold_the_whole_of_awkward_sentences(page: Page) -> None:
    english = [
        MARKUP,
        '"Stop," he said.',
        'A tab\tand a 5" nail, a back\\"slash\\',
        "Fish &amp; chips isn&#39;t <b>cheap</b>",
        "Pay 1,\n000 on two\r\nlines\rnow \u2028 please 😀",
        "=1+1",
        "NA",
        "A long one." + " More words." * 700,
        "Many lines." + "\nAnother line." * 80,
    ]
    rows = [{"en": text, "other": f'"वाक्य" {row}', "language": "hi"} for row, text in enumerate(english)]
    rows += [{"en": "Google launched a phone.", "other": URDU, "language": "ur"}]
    rows += [{"en": "தேநீர் சூடாக உள்ளது.", "other": "The tea is hot.", "language": ""}]
    source = written(Path("in.jsonl"), "\n".join(map(json.dumps, rows)))
    review(page, source, src_column="en", tgt_column="other")
    page.get_by_label("Order").select_option("input")
    assert sentences(page) == [row["en"] for row in rows]
    assert (page.title(), page.locator("img, #rows script").count()) == ("Review of in.jsonl", 0)
    expect(page.locator(".side[dir=rtl][lang=ur]")).to_have_text([URDU])

    press(page, "r" + "w" * 10)
    summary = filter_corpus(source, output=OUT, labels=download(page), model=StandIn())
    assert (summary.marked, summary.kept) == (11, 1)
    assert '\n" =1+1"\t' in text_of(MARKS)
    pairs = list(read_pairs([MARKS]))
    assert [pair.src for pair in pairs[:8]] == english[:8]
    assert [(pair.label, pair.language) for pair in (pairs[0], pairs[9])] == [(1, "hin"), (0, "urd")]


def test_searching_narrowing_and_the_threshold_with_a_full_sample(page: Page) -> None:
    rows = [f"{line}\thi" for line in numbered(6000).splitlines()] + ["Hot TEA.\tதேநீர்.\tta"] * 2
    score_corpus(written(IN, "\n".join(["src\ttgt\tlanguage", *rows])), output="scored.tsv", model=StandIn())
    review(page, "scored.tsv", model=None)
    expect(page.locator("#showing")).to_have_text("1 to 50 of 5,000")
    page.get_by_role("button", name="Next page").click()
    press(page, "k")
    expect(page.locator("#rows li:last-child")).to_be_focused()

    page.get_by_label("Threshold slider").fill("0.7")
    kept = filter_corpus("scored.tsv", output=OUT, threshold=0.7).kept
    expect(page.locator("#outcome")).to_contain_text(f"0.7 would keep {kept:,} of all 6,002 rows")
    expect(page.locator("#command")).to_have_text("jodi filter scored.tsv -o out.tsv --threshold 0.7")
    page.locator("#verdict").select_option("changed")
    expect(page.locator("#rows .facts").first).to_contain_text("Rejected low score score 0.69")
    page.get_by_role("button", name="Reset").click()
    expect(page.locator("#showing")).to_have_text("No row matches.")
    page.locator("#verdict").select_option("")

    press(page, "/tea wr")
    expect(page.locator("#marks")).to_have_text("0 right, 0 wrong")
    page.get_by_label("Search").fill("tea hot")
    assert sentences(page) == ["Hot TEA."] * 2
    page.get_by_label("Search").fill("")
    page.locator("#language").select_option("Tamil")
    page.get_by_role("link", name="duplicate").click()
    press(page, "r")
    assert sentences(page) == ["Hot TEA."]
    expect(page.locator("#marks")).to_have_text("0 right, 0 wrong")


def test_marks_belong_to_a_corpus_and_outlast_a_new_page(page: Page) -> None:
    page.set_viewport_size({"width": 360, "height": 700})
    review(page, written(IN, f"{BAD}\n{GOOD}\n{'x' * 300}\tलंबा\n"))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator("#rows li", has_text="A bad row.").get_by_role("button", name="Right translation").click()
    review(page, written(Path("other.tsv"), f"{BAD}\n{ALSO_GOOD}\n"))
    expect(page.locator("#marks")).to_have_text("0 right, 0 wrong")
    review(page, IN, exclude=written(Path("test.en"), "A bad row."))
    assert [(pair.src, pair.label) for pair in read_pairs([download(page)])] == [("A bad row.", 1)]


def test_without_storage_the_page_says_so_and_still_gives_the_marks(page: Page) -> None:
    page.add_init_script("Storage.prototype.setItem = () => { throw new DOMException('full'); }")
    review(page, written(IN, GOOD))
    press(page, "w")
    expect(page.get_by_role("alert")).to_contain_text("not saving your marks")
    assert filter_corpus(IN, output=OUT, labels=download(page), model=StandIn()).kept == 0


def test_the_policy_stops_requests_and_other_scripts(browser: Browser) -> None:
    with browser.new_page() as page:
        review(page, written(IN, GOOD))
        assert page.evaluate("fetch('data:,sent').then(() => 'sent', () => 'refused')") == "refused"
        page.evaluate("""document.body.append(
            Object.assign(document.createElement("script"), {text: "document.title = 'ran'"}))""")
        assert page.title() == "Review of in.tsv"
