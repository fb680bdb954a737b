"""The vocabulary file: terms, replacements and macros, one to a line, and lists to import or export."""

import csv
import io
import re
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from yazses.config import files, paths
from yazses.core.errors import SetupError
from yazses.core.keys import parse_chord
from yazses.core.text.options import Macro, Phrases, Replacement
from yazses.core.text.tokens import phrase_key

FILE_NAME = "vocabulary.txt"
FORMAT = 1
MAX_BYTES = 2_000_000
MAX_ENTRIES = 20_000
MAX_PHRASE_CHARACTERS = 200

_HEADER = f"""\
# YazSes vocabulary, format {FORMAT}. One entry to a line:
#   Kubernetes                        a term that the recognizer should know
#   my address => 1 Main St\\nLeeds    a replacement, wherever the phrase is said
#   sign off => text: Kind regards    a macro: text, when the phrase is all that is said
#   bold that => keys: ctrl+b         a macro: keys
"""
_FORMAT = re.compile(r"# YazSes vocabulary, format (\d{1,9})")
_ARROW = re.compile(r"=>|⇒|→")
_MACRO = re.compile(r"(text|keys)\s*:\s*(.*)", re.IGNORECASE)
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t"}
_ESCAPED = re.compile(r"\\([\\nt:])")
_SPOKEN_COLUMN = (
    "spoken",
    "term",
    "terms",
    "word",
    "words",
    "vocabulary",
    "phrase",
    "from",
    "original",
    "find",
)
_WRITTEN_COLUMN = ("written", "to", "replacement", "replace", "replace with")
_TITLE_ROWS = 3

Entry = str | Replacement | Macro


def load_phrases() -> Phrases:
    """The user's phrases for a command-line job. Problems go to stderr."""
    phrases, problems = load(paths.config_file().with_name(FILE_NAME))
    for problem in problems:
        print(f"yazses: {problem}", file=sys.stderr)
    return phrases


def load(path: Path) -> tuple[Phrases, list[str]]:
    """The file's entries, and a message for each line that had to be skipped. A missing file is empty."""
    entries, problems = [], []
    for number, line in _entry_lines(_read(path)):
        try:
            entries.append(_parse_line(line))
        except SetupError as error:
            problems.append(f"{path}, line {number}: {error}")
    return _collect(entries), problems


def save(path: Path, phrases: Phrases) -> None:
    """Keeps the file's comments and the lines that `load` skipped. An unreadable file is left alone."""
    kept = [line for line in _read(path).split("\n") if line.strip() and not _is_entry(line.strip())]
    lines = [_format_line(entry) for entry in _entries(_collect(_entries(phrases)))]
    for line in lines:
        _parse_line(line)
    text = "".join(f"{line}\n" for line in kept + lines)
    text = text if _FORMAT.search(text) else _HEADER + text
    if len(text.encode()) > MAX_BYTES:
        raise SetupError(
            f"the vocabulary would be larger than {MAX_BYTES:,} bytes; shorten or remove entries"
        )
    files.write_text(path, text)


def import_list(path: Path) -> Phrases:
    """A list like the vocabulary file, or a table of term, or of spoken and written."""
    if not path.exists():
        raise SetupError(f"{path} does not exist; choose a .txt, .csv or .tsv file")
    text = _read(path)
    if path.suffix.lower() in (".csv", ".tsv") or ("\t" in text and not _ARROW.search(text)):
        return _collect(_table_entries(path, text))
    phrases, problems = load(path)
    if problems:
        raise SetupError(problems[0])
    return phrases


def export_list(path: Path, phrases: Phrases) -> None:
    """A table if the name ends in .csv or .tsv, else the lines of the vocabulary file."""
    if path.suffix.lower() not in (".csv", ".tsv"):
        files.write_text(path, _HEADER + "".join(f"{_format_line(entry)}\n" for entry in _entries(phrases)))
        return
    table = io.StringIO()
    writer = csv.writer(table, delimiter="," if path.suffix.lower() == ".csv" else "\t", lineterminator="\n")
    writer.writerow(["spoken", "written"])
    # A replacement by nothing keeps its arrow, since an empty second cell makes a term.
    writer.writerows(_format_line(entry).rstrip(" ").split(" => ", 1) for entry in _entries(phrases))
    files.write_text(
        path, "\ufeff" + table.getvalue()
    )  # without the mark, Excel takes UTF-8 for a legacy code


def merged(old: Phrases, new: Phrases) -> Phrases:
    """Both, and where they have the same phrase, the new one."""
    return _collect([*_entries(old), *_entries(new)])


def _read(path: Path) -> str:
    text = files.read_text(path, MAX_BYTES)
    if text.startswith("{\\rtf"):
        raise SetupError(
            f"{path} is rich text: in TextEdit choose Format > Make Plain Text, and save it again"
        )
    if "\0" in text:
        raise SetupError(f"{path} is not UTF-8 text: save it again with that encoding")
    if (stated := _FORMAT.search(text)) and int(stated[1]) > FORMAT:
        raise SetupError(f"{path} was written by a newer YazSes; update YazSes to use it")
    # The recognizer writes composed letters, and a Mac may save them decomposed.
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").replace("\u2028", "\n")


def _entry_lines(text: str) -> list[tuple[int, str]]:
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    return [(number, line) for number, line in lines if line and not line.startswith("#")]


def _is_entry(line: str) -> bool:
    try:
        _parse_line(line)
    except SetupError:
        return False
    return not line.startswith("#")


def _parse_line(line: str) -> Entry:
    spoken, *rest = _ARROW.split(line, maxsplit=1)
    spoken = " ".join(spoken.strip().removeprefix("\\").split())
    if len(spoken) > MAX_PHRASE_CHARACTERS:
        raise SetupError(
            f"a term or phrase has at most {MAX_PHRASE_CHARACTERS} characters; put one on each line"
        )
    if not phrase_key(spoken):
        raise SetupError("there are no words to listen for; write a term, or: spoken phrase => written text")
    if not rest:
        return spoken
    written = rest[0].strip()
    if not (macro := _MACRO.fullmatch(written)):
        return Replacement(spoken, _unescaped(written))
    if not macro[2]:
        raise SetupError(f'nothing follows "{macro[1]}:"; add what the macro should type or press')
    if macro[1].lower() == "text":
        return Macro(spoken, text=_unescaped(macro[2]))
    chords = "+".join(part.strip() for part in macro[2].split("+")).replace(", ", " ").split()
    return Macro(spoken, keys=tuple(str(parse_chord(chord)) for chord in chords))


def _unescaped(text: str) -> str:
    return _ESCAPED.sub(lambda found: {"n": "\n", "t": "\t"}.get(found[1], found[1]), text)


def _format_line(entry: Entry) -> str:
    spoken = " ".join((entry if isinstance(entry, str) else entry.spoken).split())
    if _ARROW.search(spoken):
        raise SetupError(f"{spoken[:40]!r} has an arrow in it, which cannot be spoken; remove the arrow")
    spoken = "\\" * spoken.startswith(("#", "\\")) + spoken
    if isinstance(entry, str):
        return spoken
    if isinstance(entry, Macro) and entry.keys:
        return f"{spoken} => keys: {' '.join(entry.keys)}"
    text = (entry.text if isinstance(entry, Macro) else entry.written).translate(str.maketrans(_ESCAPES))
    if isinstance(entry, Macro):
        return f"{spoken} => text: {text}"
    return f"{spoken} => " + (text.replace(":", "\\:", 1) if _MACRO.fullmatch(text) else text)


def _table_entries(path: Path, text: str) -> list[Entry]:
    stated, _, rest = text.partition("\n")
    if re.fullmatch(r"sep=.", stated):  # Excel's way of naming the separator
        delimiter, text = stated[-1], "\n" + rest
    else:
        unquoted = re.sub(r'"[^"]*"', "", text).split("\n")
        delimiter = max("\t;,", key=lambda mark: sum(mark in line for line in unquoted))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    entries: list[Entry] = []
    columns: list[int] = []
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            named = [] if columns else _named_columns(cells)
            if named and len(entries) <= (_TITLE_ROWS if len(named) > 1 else 0):
                columns, entries = named, []  # what stood above the column names was a title
            elif entry := _row_entry([cells[i] for i in columns if i < len(cells)] if columns else cells):
                entries.append(entry)
    except (SetupError, csv.Error) as error:
        raise SetupError(f"{path}, line {reader.line_num}: {error}") from None
    return entries


def _named_columns(cells: list[str]) -> list[int]:
    """Where the spoken and the written column are, if this is a row of column names."""
    names = [cell.lower() for cell in cells]
    found = [
        [i for i, name in enumerate(names) if name in known] for known in (_SPOKEN_COLUMN, _WRITTEN_COLUMN)
    ]
    spoken, written = (places[:1] for places in found)
    return spoken + written if spoken and (written or sum(map(bool, names)) == 1) else []


def _row_entry(cells: list[str]) -> Entry | None:
    filled = list(filter(None, cells))
    if not filled or filled[0].startswith("#"):
        return None
    if len(filled) > 2:
        raise SetupError('it has more than two columns; head the two that count "spoken" and "written"')
    return _parse_line(" => ".join(filled))


def _entries(phrases: Phrases) -> list[Entry]:
    return [*phrases.terms, *phrases.replacements, *phrases.macros]


def _collect(entries: Iterable[Entry]) -> Phrases:
    """Of two entries of one kind for the same phrase, the later wins."""
    unique = {
        (type(entry), entry.lower() if isinstance(entry, str) else phrase_key(entry.spoken)): entry
        for entry in entries
    }.values()
    if len(unique) > MAX_ENTRIES:
        raise SetupError(f"the vocabulary has more than {MAX_ENTRIES:,} entries; remove some")
    return Phrases(
        tuple(entry for entry in unique if isinstance(entry, str)),
        tuple(entry for entry in unique if isinstance(entry, Replacement)),
        tuple(entry for entry in unique if isinstance(entry, Macro)),
    )
