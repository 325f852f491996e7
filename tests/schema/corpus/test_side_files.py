"""Catalogues and word vectors."""

import pytest

from misheard import InputError
from misheard.schema.corpus.catalogue import read_catalogue
from misheard.schema.text.word_vectors import read_vectors


def written(tmp_path, content):
    (file := tmp_path / "file.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return file


def test_a_catalogue_as_people_save_it(tmp_path):
    assert list(read_catalogue(written(tmp_path, "\ufeffKing's Cross \r\n\r\n  Zu\u0308rich HB\t\r007"))) == [
        "King's Cross",
        "Zürich HB",
        "007",
    ]


def test_a_catalogues_synonyms_follow_tabs_and_add_up_over_lines(tmp_path):
    content = "New York\tNYC\t\t the big apple \nHull\nNew York\tNYC\tGotham\n"
    assert read_catalogue(written(tmp_path, content)) == {"New York": ("NYC", "the big apple", "Gotham"), "Hull": ()}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\nb\t--\n", "line 2: no word"),
        ("\n", "holds no values"),
        ("a\n---\n", "line 2: no word"),
        ("x" * 201, "line 1: a value has at most 200"),
        (b"caf\xe9", "line 1: not UTF-8"),
    ],
)
def test_a_faulty_catalogue(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_catalogue(written(tmp_path, content))


@pytest.mark.parametrize("header", ["", "4 2\n"])
def test_vectors_are_keyed_by_normalised_word_and_the_first_spelling_wins(tmp_path, header):
    listed, vectors = read_vectors(written(tmp_path, f"{header}The 1 2 \n, 0 0\nthe 3 4\r\n7\t5e-1\t-6\n"), "en")
    assert (listed, vectors.tolist()) == (["the", "seven"], [[1, 2], [0.5, -6]])


@pytest.mark.parametrize(
    ("content", "message"),
    [("a 1 2\nb 1\n", "line 2: .b. needs 2"), ("a 1,5\n", "line 1: a line is"), ("a nan\n", "finite")],
)
def test_faulty_vectors(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_vectors(written(tmp_path, content), "en")
