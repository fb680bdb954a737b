import pytest
import tokenizers

from yazses.core.errors import YazsesError
from yazses.core.text import meaning
from yazses.core.text.clean import clean_text
from yazses.core.text.grammar import classify
from yazses.core.text.options import (
    CommandOptions,
    DisfluencyOptions,
    FilterOptions,
    Macro,
    Phrases,
    Replacement,
    TextOptions,
)
from yazses.core.text.pipeline import MAX_CHARACTERS, Command, process_dictation, process_file, trace
from yazses.core.text.replacements import replace_phrases
from yazses.core.text.spacing import grapheme_count, separator
from yazses.core.text.vocabulary import TOKEN_BUDGET, build_prompt, estimated_tokens
from yazses.speech import store


@pytest.mark.parametrize(
    ("heard", "wanted"),
    [
        (" [BLANK_AUDIO]", ""),
        ("[MUSIC] [MUSIC] ♪♪", ""),
        ("(soft music playing) Good evening.", "Good evening."),
        ("It ends here [inaudible].", "It ends here."),
        ("... , so it goes ", "so it goes"),
        *[
            (text, text)
            for text in (".75 mg", "../up", "-4 °C", ":) hi", "x[noise]", "A symptom (coughing) began.")
        ],
    ],
)
def test_markers_and_stray_marks(heard, wanted):
    assert clean_text(heard) == wanted


def test_the_guard_drops_an_edit_that_loses_a_hedge_and_keeps_the_rest():
    careless = DisfluencyOptions(filler_words=("um", "sort of"))
    spoken = "Um, the graft at the wrist is sort of stable."
    result, steps = trace(spoken, "en", TextOptions(FilterOptions(disfluency=careless)))
    assert result.text == "The graft at the wrist is sort of stable."
    assert [step.stage for step in steps if step.dropped] == ["fillers"]
    unguarded = TextOptions(FilterOptions(meaning_guard=False, disfluency=careless))
    assert process_dictation(spoken, "en", unguarded).text == "The graft at the wrist is stable."


def test_the_guard_sees_one_negation_go_although_another_stays():
    options = TextOptions(FilterOptions(disfluency=DisfluencyOptions(filler_words=("not",))))
    assert process_dictation("Not now, not ever.", "en", options).text == "Not now, not ever."


def test_dimensions_are_read_as_whole_words():
    values = meaning.read("Maybe she won’t take .5 mg tomorrow; note the knot.")
    assert {name: found for name, found in values.items() if found} == {
        "certainty": ["maybe"],
        "actor": ["she"],
        "polarity": ["won't"],
        "quantity": [".5"],
        "unit": ["mg"],
        "time": ["tomorrow"],
    }


def test_a_file_is_tidied_but_has_no_commands_or_marks():
    assert process_file("Select all.").text == "Select all."
    assert process_file("Um, stop comma wait.").text == "Stop comma wait."


def test_everything_can_be_switched_off():
    filters = FilterOptions(False, False, False, False, DisfluencyOptions(enabled=False))
    options = TextOptions(filters, CommandOptions(False, False), "unchanged", WITH_PHRASES.phrases)
    for language, spoken in [("en", ", um, my desk comma"), ("en", "Undo."), ("fa", "كي"), ("zh", "這個")]:
        assert process_dictation(spoken, language, options).text == spoken


def test_someone_who_speaks_every_mark_gets_only_those():
    options = TextOptions(commands=CommandOptions(speak_every_mark=True, escape_word="spell"))
    spoken = "Well, the trial period. Then, a comma, and spell colon question mark."
    assert process_dictation(spoken, "en", options).text == "Well the trial. Then a comma and colon?"


def test_letter_forms_follow_the_spoken_language():
    assert (
        process_dictation("头发和发展", "zh", TextOptions(chinese_script="traditional")).text == "頭髮和發展"
    )
    assert process_dictation("軟體開發", "zh").text == "软体开发"
    assert process_dictation("開発", "ja").text == "開発"
    assert process_dictation("يك ٤", "fa").text == "یک ۴"
    assert process_dictation("يك ٤", "ar").text == "يك ٤"


WITH_PHRASES = TextOptions(
    phrases=Phrases(
        replacements=(Replacement("my desk", "Room 4\nEast Wing"), Replacement("post gress", "Postgres")),
        macros=(Macro("sign off", text="Um, yours, comma"), Macro("bold that", keys=("ctrl+b", "right"))),
    )
)


@pytest.mark.parametrize(
    ("spoken", "wanted"),
    [
        ("My desk.", "Room 4\nEast Wing"),
        ("Use, um, Post Gress.", "Use Postgres."),
        ("Tidy my desktop, my. Desk next.", "Tidy my desktop, my. Desk next."),
        ("Sign off.", "Um, yours, comma"),
        ("Please sign off.", "Please sign off."),
    ],
)
def test_the_users_own_phrases(spoken, wanted):
    assert process_dictation(spoken, "en", WITH_PHRASES).text == wanted


def test_a_macro_of_keys_is_a_command():
    assert process_dictation("Bold that.", "en", WITH_PHRASES) == Command("macro", {"keys": "ctrl+b right"})


def test_a_rule_without_words_matches_nothing():
    assert replace_phrases("What?!", (Replacement("?!", "x"),)) == "What?!"


@pytest.mark.parametrize(
    ("language", "spoken", "action", "count"),
    [
        ("en", "Um, go to line two hundred and twenty-one.", "go_to_line", "221"),
        ("en", "Go to line 1,204", "go_to_line", "1204"),
        ("en", "Undo twice.", "undo_n", "2"),
        ("en", "Delete the last word.", "delete_words", "1"),
        ("de", "Gehe zu Zeile hundertzweiundvierzig.", "go_to_line", "142"),
        ("fr", "Aller à la ligne quatre-vingt-dix-sept.", "go_to_line", "97"),
        ("es", "Ir a la línea doscientos veintidós.", "go_to_line", "222"),
        ("pt", "Desfazer três vezes.", "undo_n", "3"),
        ("fa", "برو به خط ۴۲", "go_to_line", "42"),
        ("zh", "跳到第一百二十三行。", "go_to_line", "123"),
        ("ja", "四十二行目に移動。", "go_to_line", "42"),
    ],
)
def test_counts(language, spoken, action, count):
    assert process_dictation(spoken, language) == Command(action, {"n": count})


@pytest.mark.parametrize(
    "spoken", ["Go to line four two.", "Undo it all.", "Save?", "Undo. Undo.", "Run tests."]
)
def test_what_is_not_quite_a_command_is_typed(spoken):
    assert classify(spoken).intent == "dictate"


def test_code_commands_need_the_command_key():
    assert classify("Go to file Main.py.", command_mode=True).args == {"name": "Main.py"}
    assert classify("Go to file Main.py.").action == "inject"


@pytest.mark.parametrize(
    ("tail", "text", "wanted"),
    [
        ("Done.", "Next", " "),
        ("dose", ".5 mg", " "),
        ("dose", ", then", ""),
        ("line\n", "Next", ""),
        ('said "', "Go", ""),
        ('"Go."', "Then", " "),
        ("你好", "世界", ""),
        ("안녕", "세상", " "),
        ("سلام\u200f", "دنیا", " "),
        ("می\u200c", "روم", ""),
    ],
)
def test_separator(tail, text, wanted):
    assert separator(text, True, tail) == wanted
    assert separator(text, False, tail) == ""


def test_graphemes_are_what_a_reader_sees():
    assert grapheme_count("e\u0301👨‍👩‍👧🇫🇷\n") == 4


def test_the_prompt_has_each_term_once():
    assert (
        build_prompt([" Notes on care. ", None, "Eliquis", "", "eliquis", "eGFR"])
        == "Notes on care. Eliquis, eGFR"
    )


@pytest.mark.parametrize(
    "term", ["hydroxyzqj{}", "QZX{}", "ویرایشگر{}", "龘齉{}", "🧬{}", "a long opening text {} " * 99]
)
def test_the_prompt_fits_the_models_real_budget(term):
    prompt = build_prompt([term.replace("{}", chr(97 + n % 26) + chr(97 + n // 26)) for n in range(500)])
    tokenizer = tokenizers.Tokenizer.from_file(str(store.fetch("tiny.en") / "tokenizer.json"))
    assert estimated_tokens(prompt) > TOKEN_BUDGET * 0.8
    assert len(tokenizer.encode(" " + prompt, add_special_tokens=False)) <= 223


def test_text_beyond_the_limit_is_refused():
    with pytest.raises(YazsesError, match="longer than 2,000,000 characters"):
        process_dictation("a" * (MAX_CHARACTERS + 1))
