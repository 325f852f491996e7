import pytest

from misheard.evaluation.variants.comparison import StudyResults

from ...made_up import answer, distinct, row, write_evaluation

RIGHT, WRONG = answer("hello"), answer("yellow", "wrong")


def studied(folder, mended, broken=0, copies=1):
    """Of 30 sentences, the variant mends some on ASR output and breaks some on transcripts."""
    variants = {
        "base": [row("hello", domain="d", asr=WRONG) for _ in range(30)],
        "new": [
            row("hello", domain="d", transcript=WRONG if at < broken else RIGHT, asr=RIGHT if at < mended else WRONG)
            for at in range(30)
        ],
    }
    for name, rows in variants.items():
        write_evaluation(folder / name, distinct(rows) * copies)
    return StudyResults.of({name: [folder / name] for name in variants}, dict.fromkeys(variants, "base"), True, "en")


@pytest.mark.parametrize(
    ("mended", "broken", "said"),
    [
        (6, 5, "met: significantly better on ASR output, and no worse on transcripts"),  # 1/64 and 1/32
        (5, 0, "not met: not significantly better on ASR output, and no worse on transcripts"),
        (20, 6, "not met: significantly better on ASR output, and worse on transcripts"),
    ],
)
def test_success_needs_a_gain_on_asr_and_no_loss_on_transcripts(tmp_path, mended, broken, said):
    assert str(studied(tmp_path, mended, broken).verdicts["new"]) == said


def test_copies_of_the_rows_neither_narrow_an_interval_nor_win_the_test(tmp_path):
    once, copied = studied(tmp_path / "once", 2), studied(tmp_path / "copied", 2, copies=30)
    assert (copied.test_rows, copied.verdicts["new"].met) == (900, False)
    assert [(row.domain, row.variant, row.view) for row in copied.rows][3:5] == [
        (None, "new", "asr"),
        ("d", "base", "transcript"),
    ]
    change = copied.rows[3].changes["semer"]
    assert vars(change) == pytest.approx(vars(once.rows[3].changes["semer"]))
    assert (change.relative, change.high) == pytest.approx((-100 * 2 / 30, 0))
