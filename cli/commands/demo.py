import argparse
from pathlib import Path

from ...pipeline import exit_status
from ...schema.corpus.jsonl import read_file
from ...schema.corpus.splits import TEST, split_key, split_of
from ...schema.errors import InputError
from ...schema.storage.model_card import ModelCard
from ...schema.storage.run_folder import RunFolder
from ...schema.text.words import words
from ...serving.runtime.quiet import loading_quietly
from ...speech.alignment import word_errors

DEMO_CORPUS = Path(__file__).parents[2] / "examples" / "demo.jsonl"
_SENTENCES_SHOWN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="RUN", default="runs/demo", help="the run folder (default: %(default)s)")


def run(arguments: argparse.Namespace) -> int:
    from ...pipeline.config import Config
    from ...serving.runtime.local_model import LocalModel
    from ..local_run import train

    folder = RunFolder(arguments.out)
    intents = {utterance.intent for _, utterance in read_file(DEMO_CORPUS)}
    # The demo must not be pushed over a model of the user's own.
    if (served := folder.served()) and set(ModelCard.read(served).intents) - intents:
        raise InputError(
            f"{folder.name} serves a model of another corpus. Give the demo a folder of its own, with --out."
        )
    if (status := train(DEMO_CORPUS, folder, Config.load(preset="quick"))) != exit_status.OK:
        return status
    views = _misheard_views()
    with loading_quietly():
        answers = LocalModel(folder.require_served()).answer([view.request for view in views])
    print("\nMisheard sentences from the test split:")
    for view, answer in zip(views, answers, strict=True):
        utterance = view.utterance
        slots = "".join(
            f', {slot.name} "{slot.value}"' + " (repaired)" * (slot.value != slot.heard) for slot in answer.slots
        )
        verdict = "right" if answer.intent == utterance.intent else f"wrong: it is {utterance.intent}"
        print(f"\n  said    {utterance.transcript}\n  heard   {utterance.asr[0].text}  ({view.name})")
        print(f"  answer  {answer.intent} ({verdict}; confidence {answer.confidence:.2f}){slots}")
    return exit_status.OK


def _misheard_views() -> list:
    """The first with two wrong words in each domain. They are chosen before any answer is known."""
    from ...evaluation.outcomes import View, views_of

    chosen: dict[str | None, View] = {}
    for line, utterance in read_file(DEMO_CORPUS):
        if split_of(split_key(utterance, "en")) == TEST:
            for view in views_of(line, utterance)[1:]:
                if word_errors(words(utterance.transcript), words(view.utterance.asr[0].text)) == 2:
                    chosen.setdefault(utterance.domain, view)
    return list(chosen.values())[:_SENTENCES_SHOWN]
