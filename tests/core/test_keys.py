import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yazses.core.errors import SetupError
from yazses.core.keys import KEYS, parse_chord, parse_hotkey


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("Right Ctrl", "right_ctrl"),
        ("Control_R", "right_ctrl"),
        ("rctrl", "right_ctrl"),
        ("right-option", "right_alt"),
        ("AltGr", "right_alt"),
        (" Shift + CMD + Z ", "shift+super+z"),
        ("space+alt+ctrl", "ctrl+alt+space"),
        ("win+ctrl", "ctrl+super"),
        ("ctrl+-", "ctrl+minus"),
        ("PgDn", "page_down"),
        ("left", "left"),
        ("Mouse 4", "mouse_back"),
    ],
)
def test_spellings(spelling, name):
    assert str(parse_chord(spelling)) == name


def test_every_key_is_its_own_name():
    assert [str(parse_chord(name)) for name in KEYS] == list(KEYS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a key"),
        ("ctrl+", "not a key"),
        ("f25", "'f25' is not a key"),
        ("a+b", "more than one key"),
        ("ctrl+" * 10**6, "at most 100"),
        ("space", "needed for typing"),
        ("shift+a", "needed for typing"),
        ("esc", "needed for typing"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_hotkey_is_refused_with_its_cause(text, cause):
    with pytest.raises(SetupError, match=cause):
        parse_hotkey(text)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(KEYS) | st.text(max_size=4), max_size=5).map("+".join))
def test_any_text_is_a_chord_that_reads_back_or_a_one_line_error(text):
    try:
        chord = parse_chord(text)
    except SetupError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert parse_chord(str(chord)) == parse_chord(chord.label) == chord
