import pytest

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
        ("intents: [a, b]\n", "no Rasa training data"),
    ],
)
def test_faults(write, refusal, content, message):
    assert message in refusal(write("nlu.yml", content))
