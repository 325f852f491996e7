"""Which simulated lists of hypotheses a row gets, and the profiles that make them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from ...schema.corpus.utterance import Hypothesis, Utterance
from ...schema.request import HYPOTHESES
from ...schema.settings import Augmentation
from ...schema.text.words import words
from ..alignment import Phrase, word_error_rate
from ..lexicon import lexicon_of
from .error_profile import AsrPair, ErrorProfile
from .simulator import Simulator, tuned

_LEAST_ROWS = 20
_FILLERS = 30
# The model will meet recognisers that it has no examples of, so some lists imitate none.
_GENERIC_SHARE = 0.25


@dataclass(frozen=True)
class Simulation:
    language: str
    generic: ErrorProfile
    releases: dict[str, ErrorProfile]

    @classmethod
    def learn(cls, rows: Iterable[Utterance], settings: Augmentation, language: str) -> "Simulation":
        lexicon, transcripts, by_release = lexicon_of(language), [], defaultdict(list)
        for row in rows:
            transcripts.append(said := tuple(words(row.transcript, language)))
            for release, heard in row.by_release().items():
                if settings.allows(release):
                    confidences = tuple(hypothesis.confidence for hypothesis in heard[:HYPOTHESES])
                    by_release[release].append(AsrPair(said, tuple(words(heard[0].text, language)), confidences))

        target = settings.simulated_word_error and settings.simulated_word_error / 100
        generic, releases = ErrorProfile.generic(lexicon.commonest[:_FILLERS]), {}
        for release, pairs in sorted(by_release.items()):
            if len(pairs) >= _LEAST_ROWS:
                said_only = [pair.said for pair in pairs]
                own = word_error_rate((pair.said, pair.best) for pair in pairs)
                releases[release] = tuned(ErrorProfile.learn(pairs, lexicon), lexicon, said_only, target or own)
        return cls(language, tuned(generic, lexicon, transcripts, target) if target else generic, releases)

    def lists(self, said: Phrase, count: int, seed: int) -> list[list[Hypothesis]]:
        random, learnt = Random(seed), list(self.releases.values())
        profiles = [
            random.choice(learnt) if learnt and random.random() >= _GENERIC_SHARE else self.generic
            for _ in range(count)
        ]
        return [Simulator(profile, lexicon_of(self.language), random).hypotheses(said) for profile in profiles]
