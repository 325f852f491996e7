"""How training's sentences use each slot. That tells a name or a value from the same words used otherwise."""

from dataclasses import dataclass, field


@dataclass
class Usage:
    intents: dict[str, set[str]] = field(default_factory=dict)  # by slot, those that have had it
    # By slot: how often it follows a word, in the sentences of those intents.
    cues: dict[str, dict[str, float]] = field(default_factory=dict)
    # By slot and key: how often the words of a common training value are that slot, where they occur.
    tag_rates: dict[str, dict[str, float]] = field(default_factory=dict)
    carrier_words: set[str] = field(default_factory=set)  # mostly outside any slot, as "my" and "please" are
    common_words: set[str] = field(default_factory=set)  # of the language
    # By typed slot: the slots that label most values of its type. Where there are none, the model never tags them.
    labelled_as: dict[str, set[str]] = field(default_factory=dict)
    repeating: set[str] = field(default_factory=set)  # slots that have stood twice in a row, as toppings do

    def fits(self, slot: str, intent: str) -> bool:
        """A slot that training never shows can go with any intent."""
        return slot not in self.intents or intent in self.intents[slot]

    def cue(self, slot: str, word_before: str) -> float:
        return self.cues.get(slot, {}).get(word_before, 0.0)
