import gzip

import pytest

from misheard.schema.corpus.utterance import Hypothesis, Slot, Utterance

from ..reading import read_rows

CLEAN = """\
id,text,intent,hypothesis,confidence
1,wake me at [five](time),alarm,make me at five,0.5
2,a café now,order,a cafe now,0.75
1,wake me at [five](time),alarm,wake me at fife,0.25
"""
ROWS = [
    Utterance(
        "wake me at five",
        "alarm",
        "1",
        slots=(Slot("time", "five", 11, 15),),
        asr=(Hypothesis("asr", "make me at five", 0.5), Hypothesis("asr", "wake me at fife", 0.25)),
    ),
    Utterance("a café now", "order", "2", asr=(Hypothesis("asr", "a cafe now", 0.75),)),
]
HEADER, BODY = CLEAN.split("\n", 1)
SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("0.", "0,"),
    "quoted decimal comma": CLEAN.replace("0.5", '"0,5"'),
    "percent": CLEAN.replace("0.75", "75%"),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "header case and spaces": " ID , Utterance,CATEGORY ,Hypothesis,Confidence\n" + BODY,
    "spaces after separators": CLEAN.replace(",", ", "),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n  \n"),
    "title": "Labels, March;;\n\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": f"{HEADER}\n" + BODY.replace("\n", ",\n"),
    "repeated header": CLEAN + HEADER,
    "decomposed accent and no-break space": CLEAN.replace("é ", "e\u0301\u00a0"),
    "merged cells": CLEAN.replace("wake me at [five](time),alarm,wake", ",,wake"),
    "SLURP markup": CLEAN.replace("[five](time)", "[time : five]"),
}


@pytest.mark.parametrize("saved", SAVED)
def test_however_it_was_saved(write, saved):
    assert list(read_rows(write("a.CSV", SAVED[saved]))) == ROWS


def test_gzipped(write):
    assert list(read_rows(write("a.csv.gz", gzip.compress(CLEAN.encode())))) == ROWS


def test_labels_that_look_like_other_types_stay_strings(write):
    names = ["no", "off", "null", "NA", "007", "1e3", "TRUE"]
    rows = read_rows(write("a.csv", "text,label\n" + "".join(f"{name},{name}\n" for name in names)))
    assert [(row.transcript, row.intent) for row in rows] == [(name, name) for name in names]


def test_a_slot_touches_punctuation(write):
    [row] = read_rows(write("a.csv", 'text,intent\n"book a table in [Leeds](city), near the station",book\n'))
    assert row.transcript == "book a table in Leeds, near the station"
    assert row.slots == (Slot("city", "Leeds", 16, 21),)


def test_named_columns_override_and_disable_the_usual_ones(write):
    path = write("a.csv", "id,Question,text,Topic Name\n1,hello,hullo,greet\n1,bye,buy,leave\n")
    rows = read_rows(path, {"transcript": "question", "intent": "topic name", "hypothesis": "text", "id": ""})
    assert [(row.id, row.transcript, row.intent, row.asr[0].text) for row in rows] == [
        (None, "hello", "greet", "hullo"),
        (None, "bye", "leave", "buy"),
    ]


def test_releases_ranks_and_empty_hypotheses(write):
    content = "id,text,intent,release,rank,hypothesis\n1,a,x,r,10,ten\n1,a,x,r,2,two\n1,a,x,s,1,\n2,b,x,,,\n"
    first, second = read_rows(write("a.csv", content))
    assert {name: [each.text for each in heard] for name, heard in first.by_release().items()} == {
        "r": ["two", "ten"],
        "s": [""],
    }
    assert second.asr == ()


def test_tsv_without_quoting(write):
    [row] = read_rows(write("a.tsv", 'text\tintent\n"Thriller" please\tplay\n'))
    assert row.transcript == '"Thriller" please'


def test_what_is_not_used_is_reported(write):
    notes = []
    content = 'Export\ntext,intent,category,confidence\n"two\nlines [noise]",x,y,0.9\n'
    [row] = read_rows(write("a.csv", content), notes=notes)
    assert (row.transcript, row.intent) == ("two lines [noise]", "x")
    for expected in ("above the header", "several lines", "Square brackets", 'column "category", column "confidence"'):
        assert expected in " ".join(notes)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,transcript,intent\na,b,c\n", 'line 1: "text" and "transcript" could both be the text'),
        ("hello,greet\nbye,leave\n", 'line 1: no text column; this line has "hello", "greet"'),
        ("Title\ntext;topic\na;b\n", "line 2: no intent column"),
        ("text,intent\na,x\nhello, world,greet\n", "line 3: the row has 3 cells"),
        ("text,intent,domain\na,x,d\nhello, world,greet,\n", "line 3: the row has 4 cells"),
        ('text,intent\n"open,x\nb,y\n', "line 2: unbalanced quotation marks"),
        ('text,intent\n"a\nb",x\nc,\n', "line 4: the row has no intent"),
        ("text,intent\na,#N/A\n", "line 2: the intent is #N/A"),
        ("text,intent\na,Play\nb, play \n", 'line 3: intent "play" differs only in case from "Play" in a.csv, line 2'),
        ("text,intent\na,play\nb,play.\n", 'line 3: intent "play." differs only in punctuation'),
        ("id,text,intent\n1,a,x\n1,a,x\n", 'line 3: duplicate id "1"'),
        (CLEAN + "2,a café now,pay,x,\n", 'line 5: id "2" has the intent "pay" here, but "order" in line 3'),
        (CLEAN + "2,,,x,87\n", "line 5: confidence 87.0 is outside 0 to 1"),
        (CLEAN + "2,,,x,high\n", 'line 5: confidence "high" is not a number'),
        ("text,intent\nto [Leeds](city,x\n", "line 2: broken slot markup"),
        ("text,intent\nto [city : Leeds,x\n", "line 2: broken slot markup"),
        ("text,intent\ncafé,x\n".encode("cp1252"), "line 2: not UTF-8"),
        ("text,intent\n".encode("utf-16"), "line 1: not UTF-8"),
        ("text,intent\n".encode("utf-16-le"), "line 1: a null character, as in UTF-16"),
        ("```csv\n" + CLEAN, "line 1: a Markdown code fence"),
        (
            'text,intent\n"hello,greet\nlights on,on\nhi",greet\n',
            "line 2: a quotation mark here is closed only in line 4",
        ),
        ("id,text,intent,hypothesis\n1,hi,greet,high\n,,,hay\n", "line 3: the row has no text; a further hypothesis"),
        ("text,intent\n", "a.csv has no rows"),
    ],
)
def test_faults(write, refusal, content, message):
    assert message in refusal(write("a.csv", content))


def test_a_wrong_column_option(write, refusal):
    path = write("a.csv", CLEAN)
    assert '"txet" is not a field' in refusal(path, {"txet": "text"})
    assert 'no column "Area" for the domain' in refusal(path, {"domain": "Area"})


def test_a_workbook(write, refusal):
    assert "CSV UTF-8" in refusal(write("a.xlsx", b"PK\3\4"))


@pytest.mark.parametrize(
    "text",
    [
        "Hi,\nlights on",
        "it is dark, can you help?\n",
        "\n\nit is dark, so\nlights on",
        "well, off\nno, on",
        "it failed,\u00a0why\nnow",
        "it failed,why?\nhelp",
        "dim to 1,5\nwatts",
        "hi,can you help\nwith the lights",
        'say ""on"", then\r\nwait',
    ],
)
@pytest.mark.parametrize("layout", ["{text},{intent}\n", "{intent},{text}\n", "{intent},{text},x\n"])
def test_a_line_break_within_a_cell(write, text, layout):
    rows = [("text", "intent"), (f'"{text}"', "on"), ("lights off", "off")]
    content = "".join(layout.format(text=cell, intent=intent) for cell, intent in rows)
    said = " ".join(text.replace('""', '"').split())
    assert read_rows(write("a.csv", content)) == [Utterance(said, "on"), Utterance("lights off", "off")]


@pytest.mark.parametrize(
    "content",
    [
        'text,intent\n"open up,open\nshut it",shut\n',
        'intent,text\nopen,"open up\nshut,shut the 12"\n',
        'text,intent\nopen up,"open\nshut it,shut"\n',
        'text,intent\n"open up,open door\nshut it",shut\nlet me in,open door\n',
        'text, intent\n"open up, open\nshut it", shut\nlet me in, open\n',
        'text;intent\n"open up;open door\nshut it";shut\n',
        'text\tintent\n"open up\topen door\nshut it"\tshut\n',
        'id,text,intent,domain\n1,"open up,open\n2,well, no,deny,\n3,shut it",shut,door\n',
        '\ntext,intent,"notes\nopen up,open,old"\n',
    ],
)
def test_a_stray_quotation_mark_never_merges_rows(write, refusal, content):
    assert "line 2: a quotation mark here is closed only in line" in refusal(write("a.csv", content))


def test_a_line_break_in_the_header_and_before_a_trailing_separator(write):
    content = '"Notes\n(optional)",text,intent\n,"lights\non",on,\n,lights off,off,\n'
    assert read_rows(write("a.csv", content)) == [Utterance("lights on", "on"), Utterance("lights off", "off")]
