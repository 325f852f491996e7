import pytest

from misheard.schema.corpus.loading import open_corpus

from ..reading import read_rows

FILES = {
    "seq.in": "from  new york boston\nplay la la land\n",
    "seq.out": "O B-city I-city B-city\nO I-sci-fi I-sci-fi I-place\n",
    "label": "flight#fare\n007\n",
}


@pytest.fixture
def folder(write, tmp_path):
    def folder(changes=None, name="data"):
        for file, content in (FILES | (changes or {})).items():
            write(f"{name}/{file}", content)
        return tmp_path / name

    return folder


@pytest.mark.parametrize("changes", [{}, {"label": "\ufeffflight#fare \r\n\r\n007"}])
@pytest.mark.parametrize("named", ["", "seq.in", "label"])
def test_tags_become_slots(folder, changes, named):
    rows = read_rows(folder(changes) / named)
    assert [(row.transcript, row.intent, [(slot.name, slot.value) for slot in row.slots]) for row in rows] == [
        ("from new york boston", "flight#fare", [("city", "new york"), ("city", "boston")]),
        ("play la la land", "007", [("sci-fi", "la la"), ("place", "land")]),
    ]


def test_a_folder_for_each_split(folder, tmp_path):
    for split in ("train", "valid", "test"):
        folder(name=split)
    assert open_corpus(tmp_path).rows == {"train": 2, "dev": 2, "test": 2}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"label": "a\n"}, "seq.in has 2, seq.out has 2, label has 1"),
        ({"label": "\nb\n"}, "label, line 1: the line is blank"),
        ({"seq.out": "O O O O\nO O\n"}, "seq.out, line 2: 2 tags for the 4 words"),
        ({"seq.out": "O O O O\nO O O city\n"}, 'seq.out, line 2: the tag "city"'),
    ],
)
def test_faults(folder, refusal, changes, message):
    assert message in refusal(folder(changes))
