import re

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ..reading import read_rows

NLU = """\
version: "3.1"
nlu:
- intent: travel/book
  metadata: {owner: sam}
  examples: |
    - a coach to [Leeds](city), please
    - from [the big smoke]{"entity": "city", "role": "from", "value": "London"} at [9:30](time:half nine)
    # - retired example
    - [York][{"entity": "city"}, {"entity": "county"}] it is
- intent: greet
  examples:
  - text: |
      morning [Jo](name)
    metadata: {mood: warm}
  - hello
- regex: greet
  examples: |
    - [0-9]{5}
- synonym: London
  examples: |
    - the big smoke
- lookup: city
  examples: |
    - Hull
responses:
  utter_greet:
  - text: Hello!
"""


def intent(name, *examples):
    return f"- intent: {name}\n  examples: |\n" + "".join(f"    - {example}\n" for example in examples)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_examples_entities_and_what_is_left(write, line_end):
    notes = []
    rows = read_rows(write("nlu.yml", NLU.replace("\n", line_end)), notes=notes)
    assert [(row.intent, row.transcript, [(slot.name, slot.value) for slot in row.slots]) for row in rows] == [
        ("travel/book", "a coach to Leeds, please", [("city", "Leeds")]),
        ("travel/book", "from the big smoke at 9:30", [("city", "the big smoke"), ("time", "9:30")]),
        ("travel/book", "York it is", [("city", "York")]),
        ("greet", "morning Jo", [("name", "Jo")]),
        ("greet", "hello", []),
    ]
    for unused in ("line 8", "further", '"metadata"', "responses"):
        assert unused in " ".join(notes)


def test_labels_that_look_like_other_types_stay_strings(write):
    names = ["no", "off", "null", "NA", "007", "~", "2027-01-02"]
    content = "nlu:\n" + "".join(intent(name, name) + f"- intent: {name}\n  examples: [{name}]\n" for name in names)
    rows = read_rows(write("nlu.yml", content))
    assert [(row.intent, row.transcript) for row in rows] == [(name, name) for name in names for _ in range(2)]


def test_a_project_is_read_from_its_data_folder(write, tmp_path):
    write("data/a.yml", "nlu:\n" + intent("greet", "hi"))
    write("data/more/b.yaml", "nlu:\n" + intent("leave", "bye"))
    write("data/._a.yml", b"\0\5")
    write("data/stories.yml", "stories:\n- story: s\n  steps:\n  - intent: greet\n")
    write("tests/held_out.yml", "nlu:\n" + intent("greet", "howdy"))
    assert [row.transcript for row in read_rows(tmp_path)] == ["hi", "bye"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("nlu:\n" + intent("a", "fine", "to [x]{'entity': 'y'}"), "line 5: the entity"),
        ("nlu:\n" + intent("a", 'to [x]{"role": "y"}'), 'has no "entity"'),
        ("nlu:\n" + intent("a", "[[x](y) z](w)"), "line 4: broken slot markup"),
        ("nlu:\n" + intent("a", "fine") + "    no dash\n", 'line 5: the example "no dash" needs "- "'),
        (
            "nlu:\n" + intent("a", "x") + intent("b", "y").replace("-", " ", 1),
            'line 5: the key "intent" is given twice',
        ),
        ("nlu:\n" + intent("a", "x", "y").replace("|", ">"), "runs the examples together"),
        ("nlu:\n" + intent("a", "x").replace("intent", "intnet"), "line 2: expected intent"),
        ("nlu:\n" + intent("a", "x").replace("examples", "exampels"), 'line 2: the intent "a" has no "examples"'),
        ("nlu:\n- intent: a\n  examples:\n  - note: milk\n", 'line 4: the example has no "text"'),
        ("nlu:\n- intent: a\n\texamples: x\n", "line 3: bad YAML"),
        ("nlu:\n" + intent("a", "\x1b[0m"), "line 4: bad YAML (the control character U+001B)"),
        ("nlu:\n  intent: a\n", '"nlu" must be a list'),
        ("nlu:\n- regex: a\n  examples: |\n    - x\n    - [0-9\n", 'line 5: "[0-9" is not a regular expression'),
        ("nlu:\n" + intent("a", '[x]{"entity": "y", "role": []}'), 'line 4: "role" must be text'),
        ("nlu:\n- intent: a\n  examples: '- x\n\n- intent: b\n", "line 3: bad YAML"),
        ("nlu:\n- intent: a\n  examples\n\n\n- intent: b\n", "line 3: bad YAML"),
        ("intents: [a, b]\n", "no Rasa training data"),
    ],
)
def test_faults(write, refusal, content, message):
    assert message in refusal(write("nlu.yml", content))


@pytest.mark.parametrize(
    "examples",
    [
        "|\n\n    - fine\n\n    - BAD](\n    - fine\n  # a comment",
        "|+2 # a comment\n    - fine\n    - BAD](\n\n",
        "&anchor !!str\n    |-\n    - fine\n    - BAD](",
        "|\n    - fine\u2028still fine\x85\n    - BAD](",
        "\n    '- it''s ''fine''\n\n    - BAD](\n\n    - it''s fine'",
        '"- caf\\xe9\\n\\\n    - \\"fine\\"\\n- BAD](\\n\n    - \\u4e2d\\_\\t\\\\"',
        "\n  - fine\n  - >\n\n    BAD](\n    and more",
        "\n  - text: |\n\n      BAD](\n    metadata: {a: b}",
        "\n  - metadata: {a: b}\n    text:\n      BAD](\n      and more",
        '[fine,\n    "\n    BAD](", fine]',
    ],
)
def test_a_fault_is_placed_on_its_own_line_in_every_style(write, refusal, examples):
    content = f"nlu:\n- intent: a\n  examples: {examples}\n" + intent("b", "fine")
    line = content.partition("BAD")[0].count("\n") + 1
    assert refusal(write("a.yml", content)).startswith(f"a.yml, line {line}: broken slot markup")


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.lists(st.sampled_from(["it's", '"so"', "café", "a\\b", "#1", "🙂"]), max_size=12), min_size=1),
    st.sampled_from([None, "'", '"', "|"]),
    st.booleans(),
)
def test_lines_are_right_however_a_program_wrote_the_file(write, refusal, sentences, style, allow_unicode):
    examples = "".join(f"-BAD]( {' '.join(words)} end\n" for words in sentences[:10])
    nlu = {"nlu": [{"intent": "a", "examples": examples}]}
    content = yaml.safe_dump(nlu, default_style=style, allow_unicode=allow_unicode, width=30)
    lines = [content.count("\n", 0, found.start()) + 1 for found in re.finditer("-BAD", content)]
    assert list(map(int, re.findall(r"a.yml, line (\d+)", refusal(write("a.yml", content))))) == lines
