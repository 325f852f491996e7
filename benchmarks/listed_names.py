"""How often a list finds a name that training never saw, and how often it makes a slot of an ordinary word.

    ./run python -m misheard.benchmarks.listed_names RUN TRAIN_FILE TEST_FILE

Each request is a transcript. It brings, for each slot of its intent, the test file's new values of that slot and 200
common words as its `values`. A new value is also sent split in two, or run together if it has several words.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from misheard.resolution.names import key_of
from misheard.schema.corpus.jsonl import read_file
from misheard.schema.corpus.utterance import Slot, Utterance
from misheard.schema.request import Request
from misheard.schema.storage.run_folder import RunFolder
from misheard.serving.runtime.local_model import LocalModel
from misheard.speech.lexicon import word_frequencies

_NAMES, _COMMON_WORDS, _COMMONEST = 200, 200, 2_000


def respaced(row: Utterance, slot: Slot) -> str:
    middle = len(slot.value) // 2
    value = slot.value.replace(" ", "") if " " in slot.value else f"{slot.value[:middle]} {slot.value[middle:]}"
    return row.transcript[: slot.start] + value + row.transcript[slot.end :]


def main(options: argparse.Namespace) -> None:
    model, chance = LocalModel(RunFolder(options.run).require_served()), random.Random(0)
    language = model.card.language
    train, test = ([row for _, row in read_file(file)] for file in (options.train, options.test))
    seen = {(slot.name, key_of(slot.value, language)) for row in train for slot in row.slots}
    new = [(row, slot) for row in test for slot in row.slots if (slot.name, key_of(slot.value, language)) not in seen]
    new = [(row, slot) for row, slot in new if slot.name in model.card.slots]
    names, slots_of = defaultdict[str, list[str]](list), defaultdict[str, set[str]](set)
    for _, slot in new:
        names[slot.name].append(slot.value)
    for row in train:
        slots_of[row.intent].update(slot.name for slot in row.slots)
    common = list(islice(word_frequencies(language), _COMMONEST))

    def listed(slot: str, *values: str) -> tuple[tuple[str, str], ...]:
        others = chance.sample(names[slot], min(_NAMES, len(names[slot]))) + chance.sample(common, _COMMON_WORDS)
        return tuple((slot, value) for value in (*values, *others))

    def found(texts: Sequence[str], with_list: bool) -> float:
        lists = [listed(slot.name, slot.value) if with_list else () for _, slot in new]
        answers = model.answer([Request(((text, None),), values) for text, values in zip(texts, lists, strict=True)])
        given = [{(it.name, key_of(str(it.resolved), language)) for it in answer.slots} for answer in answers]
        right = [(slot.name, key_of(slot.value, language)) in its for (_, slot), its in zip(new, given, strict=True)]
        return 100 * sum(right) / len(right)

    print(f"| {len(new)} new values, percent found whole | without a list | with one |\n|---|---|---|")
    forms = {"as written": [row.transcript for row, _ in new], "split or run together": [respaced(*it) for it in new]}
    for form, texts in forms.items():
        print(f"| {form} | {found(texts, False):.1f} | {found(texts, True):.1f} |", flush=True)

    # Every common word outside the row's slots is listed for a slot that its intent can have.
    rows, requests = [], []
    for row in (row for row in test if slots_of[row.intent]):
        in_slots = {word for slot in row.slots for word in slot.value.split()}
        slot_name = chance.choice(sorted(slots_of[row.intent]))
        rows.append(row)
        words = sorted(set(row.transcript.split()).intersection(common) - in_slots)
        requests.append(Request(((row.transcript, None),), tuple((slot_name, word) for word in words)))
    plain = model.answer([Request(request.hypotheses) for request in requests])
    made_up = sum(
        len(
            {(it.name, it.resolved) for it in answer.slots}
            & set(request.values) - {(it.name, it.value) for it in before.slots}
        )
        for request, before, answer in zip(requests, plain, model.answer(requests), strict=True)
    )
    print(f"\nOf {sum(len(each.values) for each in requests):,} listed words outside any slot, {made_up} became one.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for argument in ("run", "train", "test"):
        parser.add_argument(argument, type=Path)
    main(parser.parse_args())
