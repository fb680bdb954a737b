import os
import re
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from yazses.config import derived, reader
from yazses.config.fields import fields, value_of
from yazses.config.settings import AppRule, Settings
from yazses.config.store import MAX_BYTES, SettingsStore
from yazses.core.errors import SetupError
from yazses.core.text.options import Phrases

STORED = Path(__file__).with_name("settings-1.toml").read_text("utf-8")
PLAIN = re.sub(r"(?m)^initial_prompt.*\n", "", STORED)


@pytest.fixture
def store_of(tmp_path):
    def open_store(content):
        path = tmp_path / "config.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return SettingsStore(path)

    return open_store


def test_format_1(store_of):
    store = store_of(STORED)
    read = store.settings
    assert store.problems == []
    assert (read.stt.model, read.stt.cpu_threads, read.stt.initial_prompt) == (
        "base",
        2,
        "Zoë’s “café” notes",
    )
    assert derived.hints(read, Phrases()).languages == ("en", "fr")
    assert (read.hotkey.key, read.hotkey.hold_threshold_ms) == ("ctrl+alt+space", 300)
    assert read.audio.microphones == ("Headset", "Webcam")
    assert read.filters.disfluency.filler_words == ("um", "erm")
    assert (read.injection.backend, read.history.keep) == ("paste", True)
    assert read.rule_for("code-oss").verbatim and read.rule_for("KeePassXC").never
    assert read.rule_for("firefox") == read.rule_for("") == AppRule()


SAVED_AS = {
    "notepad": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "classic mac": lambda text: text.replace("\n", "\r"),
    "textedit": lambda text: re.sub(r'"([^"]*)"', r"“\1”", text),
    "no-break spaces": lambda text: text.replace(" = ", "\xa0=\xa0"),
    "capitals": lambda text: (
        text.replace("[stt]", "[STT]").replace("model", "Model").replace("paste", "Paste")
    ),
    "capital booleans": lambda text: text.replace("true", "True").replace("false", "FALSE"),
    "quoted values": lambda text: text.replace("300", '"300"').replace("true", '"true"'),
    "dashes": lambda text: text.replace("hold_threshold_ms", "hold-threshold-ms"),
    "a list as text": lambda text: text.replace('["English", "fr_FR"]', '"English, fr_FR"'),
    "blank lines and indents": lambda text: text.replace("\n", " \n\n\t").rstrip(),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one_and_can_be_changed(store_of, way):
    clean = store_of(PLAIN).settings
    store = store_of(SAVED_AS[way](PLAIN))
    assert (store.settings, store.problems) == (clean, [])
    store.set("stt.model", "tiny")
    assert (store.settings.stt.model, store.settings.hotkey, store.problems) == ("tiny", clean.hotkey, [])


@pytest.mark.parametrize(
    ("old", "new", "key", "advice"),
    [
        ("= 300", "= -1", "hotkey.hold_threshold_ms", "from 0 to 5000"),
        ('"paste"', '"telepathy"', "injection.backend", '"auto"'),
        ("ctrl+alt+space", "any key", "hotkey.key", "right_ctrl"),
        ('"auto"', '"Klingon"', "stt.language", "French"),
        ("keep = true", "keep = []", "history.keep", "true or false"),
        ('"base"', '"ba\\u0000se"', "stt.model", "control character"),
    ],
)
def test_a_bad_value_names_its_key_and_affects_only_itself(store_of, old, new, key, advice):
    good = store_of(STORED).settings
    store = store_of(STORED.replace(old, new))
    [problem] = store.problems
    assert key in problem and advice in problem
    for field in fields():
        assert value_of(store.settings, field.key) == (
            field.default if field.key == key else value_of(good, field.key)
        )


def test_saving_keeps_comments_unknown_keys_and_a_link(store_of, tmp_path):
    real = store_of(STORED.replace("[audio]", "[audio]\nfuture = 1")).path
    link = tmp_path / "link.toml"
    link.symlink_to(real)
    store = SettingsStore(link)
    assert store.problems == [f"{link}: audio.future is not a setting"]
    store.update({"hotkey.key": "f9", "ui.theme": "dark", "apps": (AppRule("xterm", press_enter=True),)})
    assert link.is_symlink()
    assert '"f9"  # chosen for Wayland' in real.read_text("utf-8") and "future = 1" in real.read_text("utf-8")
    assert SettingsStore(real).settings.apps == (AppRule("xterm", press_enter=True),)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[stt\n", "line 1"),
        (STORED.encode("utf-16"), "UTF-8"),
        (b"a = " + b"[" * 5000, "too large"),
        (b"#" * (MAX_BYTES + 1), "larger than"),
    ],
    ids=["syntax", "utf-16", "nesting", "size"],
)
def test_an_unreadable_file_is_reported_and_never_overwritten(store_of, content, cause):
    store = store_of(STORED)
    good = store.settings
    store.path.write_bytes(content)
    store.reload()
    assert store.settings == good and cause in store.problems[0]
    with pytest.raises(SetupError, match=cause):
        store.set("stt.model", "tiny")
    assert store.path.read_bytes() == content


def test_a_failed_write_leaves_the_old_file(store_of, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    store = store_of(STORED)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(SetupError, match="No space left"):
        store.set("stt.model", "tiny")
    assert [path.read_text("utf-8") for path in store.path.parent.iterdir()] == [STORED]


@pytest.mark.parametrize(
    ("locale", "text", "language", "model", "script"),
    [
        ("C.UTF-8", "", "en", "small.en", "simplified"),
        ("de_DE.UTF-8", "", "de", "small", "simplified"),
        ("de_DE.UTF-8", 'stt.model = "Base.EN "', "en", "base.en", "simplified"),
        ("zh_TW.UTF-8", "", "zh", "small", "traditional"),
        ("en_GB", 'stt.language = "zh-HK"', "zh", "small", "traditional"),
        ("en_GB", 'stt.languages = ["en", "fa"]', "auto", "small", "simplified"),
        ("en_GB", 'stt = {language = "en", languages = ["en", "fr"]}', "en", "small", "simplified"),
        ("en_GB", 'apps = [{app = "mail", language = "French"}]', "en", "small", "simplified"),
    ],
)
def test_language_model_and_script_follow_the_user(monkeypatch, locale, text, language, model, script):
    monkeypatch.setenv("LC_ALL", locale)
    read, _ = reader.read(text)
    assert (derived.language(read), derived.model_options(read).model) == (language, model)
    assert derived.text_options(read, Phrases()).chinese_script == script


VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["app", "language", "x"]), inner)
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from([field.key for field in fields()] + ["stt", "filters.disfluency"]), VALUES)
def test_any_value_for_any_key_gives_usable_settings(key, value):
    document = value
    for name in reversed(key.split(".")):
        document = {name: document}
    read, problems = reader.read(tomlkit.dumps(document).replace("\\e", "\\u001b"))
    assert isinstance(read, Settings) and all("\n" not in problem for problem in problems)
    assert derived.model_options(read).model
