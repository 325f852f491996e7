"""The request."""

from dataclasses import dataclass

from .features import UNKNOWN_CONFIDENCE

HYPOTHESES = 10


@dataclass(frozen=True, slots=True)
class Request:
    """Hypotheses, best first, each with its confidence or None. Bare text is a list of one."""

    hypotheses: tuple[tuple[str, float | None], ...]
    values: tuple[tuple[str, str], ...] = ()  # the caller's own, each after its slot's name

    @classmethod
    def of_text(cls, text: str) -> "Request":
        return cls(((text, None),))

    def padded(self) -> tuple[list[bytes], list[float]]:
        """One row of each input of the ASR signature."""
        row = [*self.hypotheses, *[("", None)] * HYPOTHESES][:HYPOTHESES]
        return [text.encode() for text, _ in row], [
            UNKNOWN_CONFIDENCE if score is None else float(score) for _, score in row
        ]
