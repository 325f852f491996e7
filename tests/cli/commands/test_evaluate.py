import json
import shutil

import pytest

from misheard import load_run
from misheard.pipeline.config import Config
from misheard.schema.corpus.splits import row_key, split_of
from misheard.schema.storage.run_folder import RunFolder
from misheard.schema.text.words import words

ODD_RELEASE = "[b]né $1$"


def write(file, rows):
    file.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return file


def heard(row, **releases):
    return row | {"asr": [{"release": name, "text": text, "confidence": 0.8} for name, text in releases.items()]}


def served_files(run):
    return {file: file.stat().st_mtime_ns for file in [*(run / "serving").rglob("*"), run / "result.json"]}


@pytest.fixture(scope="module")
def splits(demo_rows):
    rows = {}
    for row in demo_rows:
        rows.setdefault(split_of(row_key(None, words(row["transcript"]))), []).append(row)
    return rows


def test_a_worse_release_is_flagged_while_the_run_is_busy(misheard, run_copy, splits, tmp_path):
    rows = [heard(row, old=row["transcript"], new="um") for row in splits["train"][:30] + splits["test"]]
    rows[:10] = [row | {"id": None} for row in rows[:10]]
    corpus, before = write(tmp_path / "rows.jsonl", rows), served_files(run_copy)
    with RunFolder(run_copy).locked():
        done = misheard("evaluate", run_copy, corpus, "--release", "new", "--against", "old", "--json")
    assert done.returncode == 3, done.stderr
    assert served_files(run_copy) == before

    result = json.loads(done.stdout)
    assert (result["rows"], result["left_out"], result["comparison"]["paired"]) == (len(splits["test"]), 30, True)
    folder = run_copy / "evaluations" / "1"
    table, trained = load_run(folder).slices(), load_run(run_copy).slices()
    assert table.loc["transcript"].to_dict() == pytest.approx(trained.loc["transcript"].to_dict())
    for difference in result["comparison"]["differences"]:
        figure = table[difference["figure"]]
        assert difference["points"] == pytest.approx(figure["new"] - figure["old"])
    assert load_run(folder).slices("word_error_band").loc[("old", "none"), "count"] == len(splits["test"])

    (tmp_path / "advice.yaml").write_text(result["advice"]["config"])
    assert Config.load(tmp_path / "advice.yaml").augmentation.releases == ("new", "sphinx", "whisper")
    assert result["report"] == str(folder / "report.html")
    assert "<h1>new is worse than old</h1>" in (folder / "report.html").read_text()


def test_releases_that_heard_different_rows_of_a_folders_test_split(misheard, trained_run, splits, tmp_path):
    # The new release hears perfectly, but gets the requests of an intent that the model has never met.
    old = [heard(row, old=row["transcript"]) for row in splits["test"][:50]]
    new = [heard(row | {"intent": "unmet"}, **{ODD_RELEASE: row["transcript"]}) for row in splits["test"][50:100]]
    for split, rows in (splits | {"test": old + new}).items():
        write(tmp_path / f"{split}.jsonl", rows)
    out = tmp_path / "out"
    done = misheard("evaluate", trained_run, tmp_path, "--release", ODD_RELEASE, "--against", "old", "--out", out)
    assert done.returncode == 0, done.stdout + done.stderr
    for said in ("Scored 100 rows", f"{ODD_RELEASE} is not significantly worse", "its own transcripts", '"unmet"'):
        assert said in done.stdout
    assert "Keep the model" not in done.stdout
    assert f"Report: {out / 'report.html'}" in done.stdout
    assert load_run(out).slices().loc[ODD_RELEASE, "intent_error"] == 100


def test_logs_of_two_releases(misheard, trained_run, splits, tmp_path):
    logs = write(tmp_path / "logs.jsonl", [heard({}, old=row["transcript"], new="") for row in splits["test"]])
    done = misheard("evaluate", trained_run, logs, "--release", "new", "--against", "old", "--out", tmp_path / "out")
    assert done.returncode == 3, done.stdout + done.stderr
    assert "The model abstains more on new" in done.stdout
    assert "data:image/svg+xml" in (tmp_path / "out" / "report.html").read_text()


def test_logs_are_held_against_the_test_split_while_it_is_there(misheard, run_copy, splits, tmp_path):
    logs = write(tmp_path / "logs.jsonl", [{"text": "play the zeppelin <b>"}] * 50)
    done = misheard("evaluate", run_copy, logs, "--json")
    assert done.returncode == 0, done.stderr
    (drift,) = json.loads(done.stdout)["drift"]
    assert drift["before"]["name"] == "the test split (sphinx, whisper)"
    assert drift["new_words"]["zeppelin"] == 50
    assert {"new words", "predicted intents"} <= {signal["name"] for signal in drift["signals"] if signal["drifted"]}

    shutil.rmtree(run_copy / "stages")
    done = misheard("evaluate", run_copy, logs)
    assert (done.returncode, "Nothing to compare with" in done.stdout) == (0, True), done.stderr
    assert (run_copy / "evaluations" / "2" / "report.html").exists()


def test_bad_input_is_explained_and_nothing_is_written(misheard, trained_run, splits, tmp_path):
    unseen, trained = write(tmp_path / "a.jsonl", splits["test"]), write(tmp_path / "b.jsonl", splits["train"][:5])
    exported = write(tmp_path / "d.jsonl", [{"text": splits["train"][0]["transcript"], "label": "any"}])
    faulty = write(tmp_path / "c.jsonl", [splits["test"][0], {"transcript": "no label"}])
    for arguments, cause in [
        ((tmp_path, unseen), "has no pushed model"),
        ((trained_run, tmp_path / "none.jsonl"), "no such file"),
        ((trained_run, faulty), 'c.jsonl, line 2: the row has no "intent"'),
        ((trained_run, exported), "trained on all 1 rows"),
        ((trained_run, trained), "trained on all 5 rows"),
        ((trained_run, unseen, "--release", "sphinx"), "go together"),
        ((trained_run, unseen, "--release", "sfinx", "--against", "whisper"), 'Did you mean "sphinx"?'),
        ((trained_run, unseen, "--out", tmp_path), "is not empty"),
    ]:
        done = misheard("evaluate", *arguments)
        assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False), done.stderr
    assert not (trained_run / "evaluations").exists()
