import csv
import shutil
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from misheard.evaluation.headline import Advice, Headline
from misheard.evaluation.releases.comparison import compare_releases
from misheard.pipeline.report.errors_csv import errors_csv
from misheard.pipeline.report.evaluation import Evaluation
from misheard.pipeline.report.page import write_page

from ...made_up import answer, row, write_evaluation

MARKUP = '<script>document.title="ran"</script><img src="x.png">'
RELEASES = ["<script>1</script>", "_$\\no{$ 日本語", "long" * 50]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def written(folder, rows, compared=False):
    evaluation = Evaluation(folder / "tfma", write_evaluation(folder / "tfma", rows, compared), "en")
    tables = {}
    if compared:
        tables["gate"] = [{"view": RELEASES[0], "figure": "semer", "extra_errors": 3, "points": 1.5, "p_worse": 0.2}]
        tables["comparison"] = compare_releases(*(evaluation.samples[name] for name in RELEASES[:2]))
    headline = Headline("bad", MARKUP, MARKUP, [MARKUP], Advice(True, MARKUP, MARKUP))
    return evaluation, write_page(folder, evaluation, headline, MARKUP, [MARKUP], **tables)


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    broken = dict.fromkeys(RELEASES, answer(f"=1+1 {MARKUP} [{MARKUP}: heater]", "<b>wrong</b>", 0.3))
    rows = [row(f"=1+1 {MARKUP} [{MARKUP}: pizza]", MARKUP, MARKUP, **broken)] * 6
    rows += [row("hello", **dict.fromkeys(RELEASES, answer("hello")))] * 14
    return written(tmp_path_factory.mktemp("report"), rows, compared=True)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.mark.parametrize("width", [1280, 360])
def test_in_a_browser(awkward, browser, width):
    # Without the page's own policy, which would hide both a script and a request.
    page = browser.new_page(viewport={"width": width, "height": 800}, bypass_csp=True)
    requests, address = [], awkward[1].as_uri()
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")

    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 7
    assert page.locator("script").count() == 0
    assert page.title().startswith(MARKUP)
    for part in ("h1", "pre", ".example bdi", ".example b", ".three td"):
        assert MARKUP in page.locator(part).first.inner_text()
    assert '"pizza" heard as "heater" broke 6 utterances' in page.locator(".mishearing summary").first.inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_labels_in_charts_stay_text(awkward):
    for name in ("intent_error", "calibration"):
        texts = {text.strip() for text in ElementTree.fromstring(awkward[0].charts[name].svg).itertext()}
        assert set(RELEASES[:2]) <= texts


def test_the_tables_of_a_notebook(awkward):
    evaluation, release = awkward[0], RELEASES[0]
    assert evaluation.slices(model="served").loc[release, "intent_error"] == 30
    assert evaluation.slices("word_error_band").loc[(release, "none"), "count"] == 14
    assert evaluation.failures(release=release, domain=MARKUP)["line"].tolist() == [1, 2, 3, 4, 5, 6]
    assert evaluation.failures(release="transcript").empty
    assert evaluation.hurt_most(release, "slot").loc[MARKUP].tolist() == [6, 0, 6, 6]
    assert evaluation.mishearings(release).values.tolist() == [["pizza", "heater", 6, 6]]
    with pytest.raises(ValueError, match="word_error_band"):
        evaluation.slices("speaker")


def test_every_error_is_in_the_spreadsheet(awkward):
    with awkward[1].with_name("errors.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 18
    assert (rows[0]["said"], rows[0]["errors"]) == (f"'=1+1 {MARKUP} pizza", "2")


def test_no_cell_starts_a_formula():
    cells = {"=A1": "'=A1", " +1": "' +1", "-2": "'-2", "@x": "'@x", "a;=B2": "a;'=B2", "a\n=1": "a\n'=1", "a-b": "a-b"}
    text = errors_csv(pd.DataFrame({"said": list(cells), "number": -1}))
    assert list(csv.reader(text.splitlines(keepends=True)))[1:] == [[safe, "-1"] for safe in cells.values()]


@pytest.mark.parametrize(
    ("rows", "charts"), [([], []), ([row("hello")], ["intent_error", "calibration", "abstention"])], ids=["none", "one"]
)
def test_a_page_with_little_to_show(tmp_path, rows, charts):
    evaluation, report = written(tmp_path, rows)
    assert list(evaluation.charts) == charts
    assert report.read_text().count("<img ") == len(charts)
