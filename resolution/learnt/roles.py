"""A slot's role, such as where from or where to, and its group, such as which of two pizzas."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, Self

from .linear import Features, Linear
from .spans import LocatedSlot, Tagged

_C = 10.0
_WINDOW = 4  # words on each side
_NONE = ""


@dataclass(frozen=True)
class Roles:
    """Also for groups that have names, such as "outbound", which are roles in all but name."""

    choices: dict[str, list[str]]  # by slot
    unique: list[str]  # slots that never have one role twice in a sentence
    model: Linear

    @classmethod
    def fit(cls, texts: Sequence[Tagged], key: Literal["role", "group"]) -> Self | None:
        names = {span.slot.name for text in texts for span in text.spans if getattr(span.slot, key)}
        if not names:
            return None
        choices, repeats, examples = defaultdict[str, set[str]](set), set[str](), []
        for text in texts:
            labels = {at: (span.slot.name, getattr(span.slot, key) or _NONE) for at, span in enumerate(text.spans)}
            repeats.update(name for (name, label), count in Counter(labels.values()).items() if label and count > 1)
            for at, (name, label) in labels.items():
                if name in names:
                    choices[name].add(label)
                    examples.append((_role_features(text, at), [label]))
        by_slot = {name: sorted(labels) for name, labels in sorted(choices.items())}
        return cls(by_slot, sorted(names - repeats), Linear.fit(examples, "l2", _C))

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(**{**fields, "model": Linear(**fields["model"])})

    def of(self, text: Tagged) -> dict[int, str]:
        """By place. The surest go first, so that in "checking to savings", the second slot settles the first."""
        candidates = []
        for at, span in enumerate(text.spans):
            if choices := self.choices.get(span.slot.name):
                probabilities = self.model.probabilities(_role_features(text, at))
                candidates += [(probabilities[label], span, label) for label in choices]
        candidates.sort(key=lambda candidate: -candidate[0])
        found: dict[int, str] = {}
        taken = set()
        for _, span, label in candidates:
            if span.place not in found and (span.slot.name, label) not in taken:
                found[span.place] = label
                if label and span.slot.name in self.unique:
                    taken.add((span.slot.name, label))
        for _, span, label in candidates:  # there may be more slots than roles
            found.setdefault(span.place, label)
        return {place: label for place, label in found.items() if label}


@dataclass(frozen=True)
class NumberedGroups:
    """Learns where a new group begins, and so can count past the most that training had."""

    names: list[str]
    required: list[str]  # slots that every group had, in sentences with several
    first: int
    lone: bool  # whether a sentence's only group gets a number
    model: Linear

    @classmethod
    def fit(cls, texts: Sequence[Tagged]) -> Self | None:
        """None unless the groups are numbers that rise through most sentences."""
        grouped = [span.slot for text in texts for span in text.spans if span.slot.group]
        if not grouped or not all(str(slot.group).isdecimal() for slot in grouped):
            return None
        names = {slot.name for slot in grouped}
        examples: list[tuple[Features, list[str]]] = []
        lone, rising = Counter[bool](), Counter[bool]()
        required = set(names)
        for text in texts:
            spans = [span for span in text.spans if span.slot.name in names]
            if len(groups := {span.slot.group for span in spans}) == 1:
                lone[None not in groups] += 1
            elif spans := [span for span in spans if span.slot.group]:
                numbers = [int(str(span.slot.group)) for span in spans]
                rising[numbers == sorted(numbers)] += 1
                for group in groups - {None}:
                    required &= {span.slot.name for span in spans if span.slot.group == group}
            examples += _boundaries(text, spans)
        if rising[False] > rising[True] or not examples:
            return None
        first = min(int(str(slot.group)) for slot in grouped)
        model = Linear.fit(examples, "l2", _C)
        return cls(sorted(names), sorted(required), first, lone[True] >= lone[False], model)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(**{**fields, "model": Linear(**fields["model"])})

    def of(self, text: Tagged) -> dict[int, str]:
        groups: list[list[LocatedSlot]] = []
        for span in text.spans:
            if span.slot.name in self.names:
                if not groups or self.model.probabilities(_group_features(text, groups[-1], span)).get("new", 0) > 0.5:
                    groups.append([])
                groups[-1].append(span)
        # "Ham and olives" is one pizza's, even if training only ever had "and" between two pizzas.
        for at in reversed(range(1, len(groups))):
            is_whole = {span.slot.name for span in groups[at]}.issuperset(self.required)
            if not is_whole and groups[at][0].start - groups[at - 1][-1].end <= 1:
                groups[at - 1] += groups.pop(at)
        if len(groups) == 1 and not self.lone:
            return {}
        return {span.place: str(number) for number, group in enumerate(groups, self.first) for span in group}


def _role_features(text: Tagged, at: int) -> Features:
    """Slots share what the words around them mean: "from" is the same for a city as for a date."""
    span, name = text.spans[at], text.spans[at].slot.name
    before = text.words[text.spans[at - 1].end if at else 0 : span.start][: -_WINDOW - 1 : -1]
    after = text.words[span.end : text.spans[at + 1].start if at + 1 < len(text.spans) else None][:_WINDOW]
    namesakes = [other for other in text.spans if other.slot.name == name]
    return {
        # Nearer words count for more, but "from my old" still has its "from".
        **{f"before {word}": distance**-0.5 for distance, word in reversed(list(enumerate(before, 1)))},
        **{f"after {word}": 0.5 / distance for distance, word in reversed(list(enumerate(after, 1)))},
        **{f"earlier {word}": 0.3 for word in text.words[: span.start][-2 * _WINDOW :]},
        f"{name} follows {before[:1]}": 0.5,
        f"{name} is {namesakes.index(span)} of {len(namesakes)}": 0.5,
        f"{name} reads {' '.join(text.words[span.start : span.end])}": 0.3,
        name: 0.5,
    }


def _boundaries(text: Tagged, spans: list[LocatedSlot]) -> Iterator[tuple[Features, list[str]]]:
    group = spans[:1]
    for last, span in pairwise(spans):
        is_new = span.slot.group != last.slot.group
        yield _group_features(text, group, span), ["new"] * is_new
        group = [span] if is_new else [*group, span]


def _group_features(text: Tagged, group: list[LocatedSlot], span: LocatedSlot) -> Features:
    name, names = span.slot.name, [member.slot.name for member in group]
    between = text.words[group[-1].end : span.start]
    return dict.fromkeys(
        [
            *(f"between {word}" for word in between),
            f"just before {between[-1:]}",
            f"{names[-1]} then {name}",
            f"{name} again: {name in names}",
            f"opened the group: {name == names[0] and len(set(names)) > 1}",
        ],
        1.0,
    )
