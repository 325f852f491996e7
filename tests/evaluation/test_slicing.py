from misheard.evaluation.slicing import confidence_band, word_error_band


def test_the_edges_of_bands():
    assert [confidence_band(value) for value in (0, 0.2, 1, None)] == [
        "0.0 to 0.2",
        "0.2 to 0.4",
        "0.8 to 1.0",
        "unknown",
    ]
    bands = [word_error_band("abcde", heard) for heard in ("abcde", "abcd", "ab", "")]
    assert bands == ["none", "to 20%", "to 60%", "over 60%"]
