"""A corpus that is not English, through the pipeline with a SentencePiece encoder."""

import json
import shutil
from itertools import product

import pytest
import sentencepiece

from misheard import Config
from misheard.pipeline.job import Job
from misheard.schema.request import Request
from misheard.schema.storage.run_folder import RunFolder
from misheard.serving.runtime.local_model import LocalModel

# For each language: devices, then the sentences that switch one on and off.
LANGUAGES = [
    (["Straßenlampe", "Heizung", "Küchenlampe", "Lampe 2", "Pumpe"], "schalte die {} ein", "mach die {} aus"),
    (["रसोई की बत्ती", "पंखा", "छत की बत्ती", "मोमबत्ती", "हीटर"], "{} जलाओ", "{} बंद करो"),
    (["台所の電気", "暖房", "玄関の照明", "扇風機", "テレビ"], "{}をつけて", "{}を消して"),
]
POLITE = [
    ["", "bitte ", "jetzt ", "dann ", "gut "],
    ["", "कृपया ", "अब ", "ज़रा ", "फिर "],
    ["", "今", "すぐ", "あと", "では"],
]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    rows = []
    for (devices, *sentences), openings in zip(LANGUAGES, POLITE, strict=True):
        for device, opening, (intent, sentence) in product(
            devices, openings, zip(["on", "off"], sentences, strict=True)
        ):
            text = opening + sentence.format(device)
            slot = {"name": "device", "start": text.index(device), "end": text.index(device) + len(device)}
            rows.append({"transcript": text, "intent": intent, "slots": [slot]})
    file = tmp_path_factory.mktemp("languages") / "corpus.jsonl"
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


@pytest.fixture(scope="module")
def model(misheard, corpus, tiny_encoder):
    encoder = shutil.copytree(tiny_encoder, corpus.parent / "encoder", ignore=shutil.ignore_patterns("vocab.txt"))
    texts = (json.loads(line)["transcript"].casefold() for line in corpus.read_text().splitlines())
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=texts,
        model_prefix=encoder / "sentencepiece.bpe",
        model_type="bpe",
        vocab_size=180,
        character_coverage=1.0,
        minloglevel=2,
    )
    config, run = corpus.parent / "config.yaml", corpus.parent / "run"
    training = {"epochs": 2, "min_steps": 300, "learning_rate": 0.003}
    config.write_text(json.dumps({"model": {"encoder": str(encoder)}, "training": training}))
    done = misheard("train", corpus, "--out", run, "--config", config)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "do not read as English" in done.stderr
    return LocalModel(run / "serving/1")


@pytest.mark.parametrize(
    ("text", "intent", "value", "start"),
    [
        ("Schalte die Straßenlampe ein!", "on", "Straßenlampe", 12),
        ("छत की बत्ती बंद करो।", "off", "छत की बत्ती", 0),
        ("今、台所の電気を消して。", "off", "台所の電気", 2),
    ],
)
def test_slots_come_back_whole_in_any_script(model, text, intent, value, start):
    (answer,) = model.answer([Request.of_text(text)])
    assert answer.intent == intent
    assert [(slot.value, slot.start, slot.end) for slot in answer.slots] == [(value, start, start + len(value))]


def test_by_default_it_gets_the_multilingual_encoder_and_no_english_numbers(
    corpus, tiny_encoder, tmp_path, monkeypatch
):
    monkeypatch.setattr("misheard.pipeline.job.encoder_folder", lambda name: tiny_encoder)
    config = Job.prepare(corpus, RunFolder(tmp_path), Config()).config
    assert config.language != "en"
    assert config.model.encoder == Config.load(preset="multilingual").model.encoder
