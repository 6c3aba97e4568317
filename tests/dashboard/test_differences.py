import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_pefhc.dashboard.differences import mark_differences


def marked(a, b, wanted="own"):
    return [[text for mark, text in side if mark == wanted] for side in mark_differences(a, b)]


@pytest.mark.parametrize(
    ("a", "b", "own"),
    [
        ("Acme buys Zenith", "ACME takes over Zenith!", [["buys"], ["takes over"]]),
        ("Profit up 1.5%", "Profit up 1.7%", [["1.5"], ["1.7"]]),
        ("Margin -3 points", "Margin 3 points", [["-3"], ["3"]]),
        ("Fined $40", "Fined €40", [["$"], ["€"]]),
        ("@ana #Flood in Leeds", "flood in Leeds", [["@ana"], []]),
        ("Mayor quits?", "Mayor quits.", [["?"], []]),
        ("சென்னையில் மழை", "மதுரையில் மழை", [["சென்னையில்"], ["மதுரையில்"]]),
        ("東京で地震", "大阪で地震", [["東京"], ["大阪"]]),
    ],
)
def test_words_that_only_one_text_has(a, b, own):
    assert marked(a, b) == own


def test_reordered_words_are_moved():
    a, b = "Police: road is closed", "Road is closed - police"
    assert marked(a, b) == [[], []]
    assert marked(a, b, "moved") == [["Police"], ["police"]]


@given(st.text(), st.text())
def test_the_parts_are_the_whole_text(a, b):
    assert ["".join(text for _, text in side) for side in mark_differences(a, b)] == [a, b]
    assert marked(a, a) == marked(a, a, "moved") == [[], []]
