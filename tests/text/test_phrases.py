import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yazses.config import phrases
from yazses.core.errors import SetupError
from yazses.core.text.options import Macro, Phrases, Replacement

STORED = Path(__file__).with_name("data") / "vocabulary-format-1.txt"
TEXT = STORED.read_text(encoding="utf-8")
PHRASES = Phrases(
    ("Müller", "#general"),
    (Replacement("my desk", "Room 4\nEast Wing"),),
    (Macro("sign off", text="Yours, Ada"), Macro("bold that", keys=("ctrl+b", "right"))),
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / phrases.FILE_NAME


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "\ufeff" + TEXT.replace("\n", " \r\n\r\n"),
        TEXT.replace("\n", "\r").rstrip(),
        unicodedata.normalize("NFD", TEXT).replace(" => ", "\u00a0⇒\t"),
        TEXT.replace("keys: ctrl+b right", "Keys : Control + B, Right"),
    ],
    ids=["format 1", "Notepad", "old Mac", "TextEdit", "loose keys"],
)
def test_the_file_as_people_save_it(path, text):
    path.write_bytes(text.encode())
    assert phrases.load(path) == (PHRASES, [])


def test_a_bad_line_is_named_affects_only_itself_and_survives_saving(path):
    path.write_text(TEXT + "# mine\njump => keys: crtl+j\n", encoding="utf-8")
    loaded, [problem] = phrases.load(path)
    assert loaded == PHRASES
    assert "line 8: 'crtl' is not a key" in problem
    phrases.save(path, Phrases(("Ada",)))
    assert path.read_text(encoding="utf-8").splitlines()[1:] == ["# mine", "jump => keys: crtl+j", "Ada"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEXT.encode("utf-16"), "not UTF-8"),
        ("Ada".encode("utf-16-le"), "not UTF-8"),
        (rb"{\rtf1\ansi Ada}", "Make Plain Text"),
        (TEXT.replace("format 1", "format 2").encode(), "newer YazSes"),
        (b"a" * (phrases.MAX_BYTES + 1), "larger"),
    ],
    ids=["UTF-16", "UTF-16 without a mark", "rich text", "newer", "huge"],
)
def test_an_unreadable_file_says_why_and_is_never_overwritten(path, content, message):
    path.write_bytes(content)
    for use in (phrases.load, lambda path: phrases.save(path, PHRASES)):
        with pytest.raises(SetupError, match=message):
            use(path)
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'Ada\nmy desk,"Room 4, east"\n'),
        ("a.CSV", "\ufeffMy list;\r\n;\r\nSpoken;Written\r\nAda;\r\nmy desk;Room 4, east\r\n;\r\n"),
        ("a.csv", 'Note,Written,Spoken\nname,,Ada\n,"Room 4, east",my desk\n'),
        ("a.csv", "sep=;\nAda\nmy desk;Room 4, east"),
        ("a.txt", 'Ada\t\nmy desk\t"Room 4, east"\n'),
        ("a.txt", "Ada\nmy desk => Room 4, east\n"),
    ],
)
def test_lists_as_spreadsheets_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert phrases.import_list(tmp_path / name) == Phrases(
        ("Ada",), (Replacement("my desk", "Room 4, east"),)
    )


def test_a_table_that_could_be_misread_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("Ada\nmy desk,Room 4,east\n")
    with pytest.raises(SetupError, match="line 2: it has more than two columns"):
        phrases.import_list(tmp_path / "a.csv")


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.tsv"])
def test_an_export_imports_as_the_same(tmp_path, name):
    tricky = Phrases(("a, b; c",), (Replacement("label", 'text: "C:\\new" => =1+1'), Replacement("er", "")))
    everything = phrases.merged(PHRASES, tricky)
    phrases.export_list(tmp_path / name, everything)
    assert phrases.import_list(tmp_path / name) == everything


def test_in_a_merge_the_new_entry_wins():
    new = Phrases(("MÜLLER",), (Replacement("My Desk", "Room 5"),))
    assert phrases.merged(PHRASES, new) == Phrases(("MÜLLER", "#general"), new.replacements, PHRASES.macros)


def test_too_many_entries_are_refused(path):
    path.write_text("\n".join(f"term{n}" for n in range(phrases.MAX_ENTRIES + 1)))
    with pytest.raises(SetupError, match="more than 20,000 entries"):
        phrases.load(path)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(st.sampled_from([*'a#\\n\n\r\t ,;"+', "=>", "keys:", "text:", "ctrl", "é"])).map("".join))
def test_whatever_loads_is_the_same_after_saving(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "fuzzed.txt"
    path.write_bytes(text.encode())
    loaded, _ = phrases.load(path)
    phrases.save(path, loaded)
    assert phrases.load(path)[0] == loaded
