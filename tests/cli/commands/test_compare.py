"""Studies, and through them the stages before and after the Trainer."""

import gzip
import json

import pytest

from misheard import InputError
from misheard.pipeline.built_in import STUDIES
from misheard.pipeline.comparing.study import Study


@pytest.mark.parametrize("name", STUDIES)
def test_every_built_in_variant_is_sound_and_differs_from_the_others(name):
    variants = Study.load(name, releases={"old": "1", "new": "2"}).variants
    assert len({variant.config.for_language("en").model_dump_json() for variant in variants}) == len(variants)


def test_the_users_config_lies_under_a_variants_own_settings(tmp_path):
    (config := tmp_path / "small.yaml").write_text("model: {width: 8}\ntraining: {alpha: 0.1}\n")
    variants = Study.load("table2", config).variants
    assert [(each.config.model.width, each.config.training.alpha) for each in variants[:2]] == [(8, 0.1), (8, 0.3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("variants:\n  a: {}\n", "line 1: a study needs two or more"),
        ("seed: 2\n", 'line 1: unknown key "seed". Did you mean "seeds"'),
        ("variants:\n  base: {}\n  b:\n    against: bass\n", 'line 4: against is "bass". Did you mean "base"'),
        ("variants:\n  a: {}\n  b:\n    training:\n      alfa: 0\n", 'line 5: unknown key "training.alfa"'),
        ("variants:\n  a: {}\n  b: bow\n", "line 3: b is a section"),
        ("variants:\n  a: {}\n  b: {augmentation: {releases: [$new]}}\n", "needs --old RELEASE and --new"),
    ],
)
def test_a_faulty_study_is_named_with_its_line(tmp_path, text, message):
    (file := tmp_path / "study.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        Study.load(str(file))


@pytest.fixture(scope="module")
def compared(misheard, demo_rows, tiny_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (corpus := folder / "corpus").mkdir()
    logs = [
        {"id": id_, "asr": [{"text": f"{word} one"}, {"text": f"{word} won"}]}
        for id_, word in [(demo_rows[0]["id"], "leaked"), ("new", "logged")]
    ]
    files = {
        "test": demo_rows[0::5],
        "dev": demo_rows[1::5],
        "train": demo_rows[2::5] + demo_rows[3::5],
        "unlabelled": logs,
    }
    for name, rows in files.items():
        (corpus / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    short = {"epochs": 1, "min_steps": 150, "learning_rate": 0.005}
    study = {
        "seeds": 1,
        "by_domain": True,
        "all": {
            "augmentation": {"enabled": True, "simulated_lists": 0},
            "pretraining": short | {"beta": 1},
            "training": short,
        },
        "variants": {
            "barely trained": {
                "preset": "spokenvec",
                "model": {"width": 16},
                "pretraining": {"min_steps": 60},
                "training": {"min_steps": 0},
            },
            "<b>student</b>": {
                "model": {"encoder": str(tiny_encoder), "confidence_thresholds": "equal_count"},
                "pretraining": {"method": "unsupervised"},
                "distillation": short | {"enabled": True, "width": 32},
            },
        },
    }
    (folder / "study.yaml").write_text(json.dumps(study))
    arguments = ["compare", corpus, "--out", folder / "out", "--study", folder / "study.yaml"]
    done = misheard(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder / "out", arguments, done


def test_variants_share_stages_and_get_a_table_and_a_verdict(compared):
    out, _, done = compared
    stages = [line.split()[:2] for line in done.stderr.splitlines() if line.startswith("  ") and "%" not in line]
    assert [stage for stage, said in stages if said == "reused"] == [
        "ExampleGen",
        "StatisticsGen",
        "ExampleValidator",
        "Simulator",
        "Transform",
    ]
    assert {"LanguageModel", "Pretrainer", "Distiller"} <= {stage for stage, _ in stages}
    results = json.loads((out / "comparison.json").read_text())
    assert results["verdicts"]["<b>student</b>"].startswith("met")
    base, student = (
        row["changes"]["semer"] for row in results["rows"] if (row["domain"], row["view"]) == (None, "sphinx")
    )
    assert student["relative"] == pytest.approx(100 * (student["figure"] / base["figure"] - 1), abs=0.01)
    assert student["low"] < student["relative"] < student["high"] < 0
    assert f"{student['relative']:+.1f}%" in done.stdout and "Domain weather" in done.stdout
    page = (out / "report.html").read_text()
    assert "&lt;b&gt;student" in page and "<b>student" not in page
    assert not (out / "serving").exists()


def test_pretraining_brings_held_out_confusions_closer_than_it_does_random_pairs(compared):
    closeness = json.loads((compared[0] / "comparison.json").read_text())["closeness"]["<b>student</b>"]
    confused, random = (after - before for before, after in (closeness["confused"], closeness["random"]))
    assert confused > max(random, 0)


def test_unlabelled_logs_are_pretrained_on_less_the_held_out_ids(compared):
    texts = b"".join(
        gzip.decompress(file.read_bytes()) for file in compared[0].glob("stages/ConfusionData/texts/*/Split-train/*")
    )
    assert b"logged won" in texts and b"leaked" not in texts


def test_a_finished_variant_is_not_trained_again(misheard, compared):
    _, arguments, first = compared
    again = misheard(*arguments)
    assert (again.stdout, again.stderr.count("seed 0: reused")) == (first.stdout, 2)


@pytest.mark.parametrize(("method", "kept", "lack"), [("unsupervised", 1, "n-best lists"), ("lm", 0, "hypotheses")])
def test_pretraining_with_nothing_to_learn_from_is_refused_at_once(misheard, demo_rows, tmp_path, method, kept, lack):
    (corpus := tmp_path / "corpus.jsonl").write_text(
        "".join(json.dumps(row | {"asr": row["asr"][:kept]}) + "\n" for row in demo_rows)
    )
    (config := tmp_path / "config.yaml").write_text(f"pretraining: {{method: {method}}}")
    done = misheard("train", corpus, "--out", tmp_path / "run", "--preset", "spokenvec", "--config", config)
    assert (done.returncode, f"needs {lack}" in done.stderr) == (2, True)
