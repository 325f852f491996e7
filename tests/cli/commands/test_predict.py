import json
import select
import subprocess
import sys

import pytest

from misheard.cli.main import main


def sent(requests):
    return "".join(json.dumps(request) + "\n" for request in requests)


def replies(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_answers_come_in_order_with_labels_and_slots(misheard, trained_run, demo_rows):
    rows = demo_rows[::5]
    requests = [*({"text": row["transcript"]} for row in rows), *({"asr": row["asr"]} for row in rows)]
    done = misheard("predict", trained_run, stdin=sent(requests))
    assert (done.returncode, done.stderr) == (0, "")
    answers = replies(done)
    right = [(a["domain"], a["intent"]) == (r["domain"], r["intent"]) for a, r in zip(answers, rows * 2, strict=True)]
    assert sum(right) > 0.6 * len(right)
    assert any(answer["slots"] for answer in answers)
    for request, answer in zip(requests, answers, strict=True):
        text = request.get("text") or request["asr"][0]["text"]
        assert 0 <= answer["confidence"] <= 1
        assert all(slot["name"] and text[slot["start"] : slot["end"]] == slot["heard"] for slot in answer["slots"])


def test_a_faulty_line_gets_an_error_in_its_place(misheard, trained_run):
    done = misheard("predict", trained_run, stdin='{"text": "stop"}\n\nnot JSON\n{"text": 1}\r\n{"text": "stop"}')
    first, not_json, not_text, last = replies(done)
    assert done.returncode == 2 and first == last and first["intent"]
    assert "line 3: bad JSON" in not_json["error"] and 'line 4: "text" must be text' in not_text["error"]
    assert done.stderr.splitlines() == [f"misheard: {reply['error']}" for reply in (not_json, not_text)]


def test_each_line_is_answered_before_the_next_is_sent(trained_run, capsys):
    texts, answers = ["Wake me at 6:30, s'il te plaît", ""], []
    command = [sys.executable, "-P", "-m", "misheard", "predict", trained_run]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for text in texts:
            process.stdin.write(sent([{"text": text}]).encode())
            assert select.select([process.stdout], [], [], 120)[0]
            answers.append(json.loads(process.stdout.readline()))
    assert process.returncode == 0 and answers[1]["abstain"]
    assert main(["predict", str(trained_run), texts[0]]) == 0
    assert json.loads(capsys.readouterr().out) == answers[0]


def test_a_damaged_model_is_named(run_copy, capsys):
    (run_copy / "serving/1/saved_model.pb").write_bytes(b"damaged")
    assert main(["predict", str(run_copy), "stop"]) == 2
    assert "serving/1 does not load" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "needs a run folder"),
        (["missing"], "no such run folder"),
        (["run"], "no pushed model"),
        (["run", "--model-version", "0"], "--model-version goes with --server"),
        (["run", "--server", "not an address"], "takes the place of RUN"),
        (["--server", "not an address", "two", "words"], "in quotes"),
        (["--server", "not an address", "a long text " * 100], "HOST:PORT"),
    ],
)
def test_bad_arguments(tmp_path, monkeypatch, capsys, arguments, cause):
    (tmp_path / "run" / "serving").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    assert main(["predict", *arguments]) == 2
    assert cause in capsys.readouterr().err
