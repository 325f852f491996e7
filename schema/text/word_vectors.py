"""Word vectors as text, the way fastText, word2vec and GloVe write them: a word and its numbers on each line."""

from itertools import islice
from pathlib import Path

import numpy as np

from ..errors import InputError
from .files import filled_lines, require_readable
from .words import words

# Such files come commonest first, and every vector is stored in the model.
MOST_VECTORS = 100_000


def read_vectors(path: Path, language: str) -> tuple[list[str], np.ndarray]:
    """Normalised words and their vectors. Of several spellings of one word, the first is kept."""
    require_readable(path)
    vectors: dict[str, np.ndarray] = {}
    width = 0
    for index, (number, line) in enumerate(islice(filled_lines(path), MOST_VECTORS + 1)):
        word, _, rest = line.strip(" \t").replace("\t", " ").partition(" ")
        if index == 0 and word.isdecimal() and rest.isdecimal():  # the count and the width
            continue
        try:
            vector = np.array(rest.split(), np.float32)
        except ValueError:
            raise InputError.at(path, number, "a line is a word and then numbers, separated by spaces") from None
        width = width or len(vector)
        if not width or len(vector) != width or not np.isfinite(vector).all():
            raise InputError.at(path, number, f'"{word[:50]}" needs {width or "some"} finite numbers after it')
        if len(normalised := words(word, language)) == 1:
            vectors.setdefault(normalised[0], vector)
    if not vectors:
        raise InputError(f"{path} holds no word vectors")
    return list(vectors), np.stack(list(vectors.values()))
