"""Gathers a model's `Knowledge` from the train split, the lists and the config."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import islice, pairwise

from ..schema.corpus.slot_lists import SlotLists
from ..schema.corpus.utterance import Utterance
from ..schema.text.words import words
from ..speech.lexicon import word_frequencies
from .knowledge import Knowledge
from .learnt.privacy import caller_of
from .learnt.slots import fit
from .names import Name, NameIndex, key_of
from .nbest import HeardText, contains, overlap
from .types import find_values, supported_types
from .usage import Usage

_COMMON_WORDS, _FUNCTION_WORDS = 10_000, 150
_ANY_DAY = datetime(2000, 1, 1, tzinfo=UTC)  # only where a value stands matters here
_LABELLED_SHARE = 0.5

type Labels = list[tuple[str, range]]  # a sentence's slots, each with its span


def learn_knowledge(
    rows: Iterable[Utterance],
    slots: tuple[str, ...],
    language: str,
    lists: SlotLists,
    types: Mapping[str, str],
    least_uses: int,
) -> Knowledge:
    """A word or a value is stored only if it is common, or `least_uses` callers said it: a rarer one may be private."""
    rows = list(rows)
    learnt = fit(rows, language, least_uses)
    rows = list({(row.transcript, row.intent, row.group): row for row in rows}.values())
    callers: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for row in rows:
        for slot in row.slots:
            callers[slot.name, key_of(slot.value, language)][caller_of(row, language)] = slot.value
    common = ((slot, min(said.values())) for (slot, _), said in callers.items() if len(said) >= least_uses)
    synonyms = {key_of(spelling, language): canonical for spelling, canonical in lists.synonyms.items()}
    trained = NameIndex.of((Name(slot, value, value) for slot, value in common), language)
    return Knowledge(
        language,
        slots,
        dict(types),
        listed=NameIndex.of(_listed(lists, callers, language), language),
        trained=trained,
        synonyms={key_of(canonical, language): canonical for canonical in synonyms.values()} | synonyms,
        patterns=lists.patterns,
        usage=_usage(rows, language, types, trained, least_uses),
        learnt=learnt,
    )


def _listed(lists: SlotLists, trained: Iterable[tuple[str, str]], language: str) -> Iterator[Name]:
    """Rasa's synonyms name no slot. They are names of each slot that has had one of their spellings."""
    meant = {
        key_of(text, language): canonical for each, canonical in lists.synonyms.items() for text in (canonical, each)
    }
    slots_of: dict[str, set[str]] = defaultdict(set)
    for slot, key in trained:
        if key in meant:
            slots_of[meant[key]].add(slot)
    for slot, names in lists.names.items():
        for name, synonyms in names.items():
            if canonical := meant.get(key_of(name, language)):
                slots_of[canonical].add(slot)
            yield from (Name(slot, spelling, canonical or name) for spelling in (name, *synonyms))
    for spelling, canonical in lists.synonyms.items():
        for slot in sorted(slots_of[canonical]):
            yield from (Name(slot, each, canonical) for each in (canonical, spelling) if key_of(each, language))


def _usage(
    rows: Sequence[Utterance], language: str, types: Mapping[str, str], trained: NameIndex, least_uses: int
) -> Usage:
    sentences = [HeardText(row.transcript, language) for row in rows]
    spans = [
        [(slot.name, each.span_at(slot.start, slot.end)) for slot in row.slots]
        for row, each in zip(rows, sentences, strict=True)
    ]
    usage = Usage(tag_rates=_tag_rates(sentences, spans, trained))
    usage.labelled_as = _label_typed_values(sentences, spans, types)
    frequent = [word for each in islice(word_frequencies(language), _COMMON_WORDS) for word in words(each, language)]
    usage.common_words = set(frequent)

    outside, inside, callers = Counter[str](), Counter[str](), defaultdict[str, set[str]](set)
    by_intent, before = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
    for row, sentence, labelled in zip(rows, sentences, spans, strict=True):
        caller, in_slots = caller_of(row, language), {place for _, span in labelled for place in span}
        for place, word in enumerate(sentence.words):
            (inside if place in in_slots else outside)[word] += 1
            callers[word].add(caller)
        by_intent[row.intent].update(set(sentence.words))
        for slot, span in labelled:
            usage.intents.setdefault(slot, set()).add(row.intent)
            before[slot][sentence.word_before(span)] += 1
        for (slot, span), (other, following) in pairwise(sorted(labelled, key=lambda each: each[1].start)):
            if slot == other and span.stop == following.start:
                usage.repeating.add(slot)

    storable = usage.common_words | {word for word, its in callers.items() if len(its) >= least_uses}
    function_words = {word for word in frequent[:_FUNCTION_WORDS] if outside[word] >= inside[word]}
    usage.carrier_words = function_words | {word for word in storable if outside[word] > inside[word]}
    for slot, counts in before.items():
        said = {
            word: sum(by_intent[intent][word] for intent in usage.intents[slot]) for word in counts.keys() & storable
        }
        usage.cues[slot] = {word: round(counts[word] / (total + 1), 3) for word, total in said.items()}
    return usage


def _tag_rates(sentences: Sequence[HeardText], spans: list[Labels], trained: NameIndex) -> dict[str, dict[str, float]]:
    occurs, tagged = Counter[str](), Counter[tuple[str, str]]()
    for sentence, labelled in zip(sentences, spans, strict=True):
        for span, key in trained.found_in(sentence.words):
            occurs[key] += 1
            tagged.update((slot, key) for slot, other in labelled if other == span)
    rates = defaultdict[str, dict[str, float]](dict)
    for slot, key in zip(trained.slots, trained.keys, strict=True):
        rates[slot][key] = min(max(round(tagged[slot, key] / (occurs[key] + 1), 2), 0.01), 0.99)
    return dict(rates)


def _label_typed_values(
    sentences: Sequence[HeardText], spans: list[Labels], types: Mapping[str, str]
) -> dict[str, set[str]]:
    """Adds the typed values that have no label to `spans`, and says which slots label most values of each type."""
    labels, uses = defaultdict[str, Counter[str]](Counter), Counter(slot for each in spans for slot, _ in each)
    unlabelled = Counter[str]()
    for sentence, labelled in zip(sentences, spans, strict=True) if types else ():
        found = find_values(sentence.text, supported_types(sentence.language), _ANY_DAY, sentence.language)
        explicit = [(each.type, sentence.span_at(each.start, each.end)) for each in found if each.explicit]
        given = list(labelled)
        for kind, span in explicit:
            if not any(other != span and contains(other, span) for _, other in explicit):
                over = {slot for slot, other in given if overlap(other, span)}
                labels[kind].update(over)
                if not over:
                    unlabelled[kind] += 1
                    labelled += [(slot, span) for slot in types if types[slot] == kind]

    def labelling(slot: str, kind: str) -> set[str]:
        if unlabelled[kind] > labels[kind].total():
            return set()
        akin = {other for other, count in labels[kind].items() if count >= _LABELLED_SHARE * uses[other]}
        return akin | ({slot} if labels[kind][slot] else set())

    return {slot: labelling(slot, kind) for slot, kind in types.items()}
