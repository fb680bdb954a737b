import errno
import os
import signal
import stat
import wave
from contextlib import ExitStack, closing

import numpy as np
import pytest

from tests.support.headless import Headless, settings
from tests.support.recordings import speech
from tests.support.waiting import wait_until
from yazses.audio.frames import Framer
from yazses.core.ports import Focus, ModelReady
from yazses.core.text.options import Phrases, Replacement
from yazses.core.transcript import ModelOptions
from yazses.engine import clock, engine, recordings
from yazses.engine.published import Dictated, NothingHeard, Notice, Preview
from yazses.engine.recognition import Recognition
from yazses.speech.client import RecognizerProcess

REPORT = "Please send the report to my manager before lunch."
LONG = ("report", "weather")


@pytest.fixture(autouse=True)
def long_is_five_seconds(monkeypatch):
    """There is less to decode. The test of a crash in tests/e2e uses the real length."""
    monkeypatch.setattr(recordings, "LONG_SECONDS", 5)


@pytest.fixture
def start(tmp_path):
    with ExitStack() as started:
        yield lambda *args, **named: started.enter_context(closing(Headless(tmp_path, *args, **named)))


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with closing(Headless(tmp_path_factory.mktemp("state"))) as rig:
        yield rig


@pytest.fixture
def rig(shared):
    shared.engine.apply(settings())
    shared.engine.set_phrases(Phrases())
    shared.keys.held = False
    shared.keys.send("other", True)
    shared.settle()
    shared.window.__init__()
    shared.news.clear()
    return shared


def test_dictations_join_and_are_erased_one_by_one(rig):
    rig.dictate(speech("report"))
    assert rig.dictate(speech("thank_you")) == f"{REPORT} Thank you."
    assert rig.dictate(speech("scratch_that")) == REPORT
    assert rig.dictate(speech("scratch_that")) == ""


@pytest.mark.parametrize("change", ["typing", "focus"])
def test_typing_or_a_new_focus_forgets_the_last_dictation(rig, change):
    def interfere():
        if change == "typing":
            rig.keys.send("other", True)
        else:
            rig.window.focused = Focus(rig.window.focused.window + "'")

    rig.dictate(speech("report"))
    interfere()
    assert rig.dictate(speech("thank_you")) == f"{REPORT}Thank you."
    interfere()
    assert rig.dictate(speech("scratch_that")) == f"{REPORT}Thank you."
    assert "Nothing was erased" in rig.told()


def test_nothing_is_erased_where_typing_cannot_be_seen(rig):
    rig.keys.held = None
    rig.dictate(speech("report"))
    assert rig.dictate(speech("scratch_that")) == REPORT


def test_prose_under_the_command_key_is_kept_and_not_typed(rig):
    rig.keys.held = True
    rig.keys.send("command", True)
    rig.listen()
    rig.say(speech("report"))
    rig.keys.send("command", False)
    rig.settle()
    assert (rig.window.text, rig.engine.last_text) == ("", REPORT)


def test_a_lost_release_closes_the_microphone_and_delivers(rig):
    rig.keys.held = True
    rig.keys.send("dictate", True)
    rig.listen()
    rig.say(speech("report"))
    rig.keys.held = False
    rig.settle()
    assert rig.microphone_closed.is_set() and rig.window.text == REPORT


@pytest.mark.parametrize("by", ["binding", "key"])
def test_a_cancelled_press_needs_no_release_before_the_next_hold(rig, by):
    rig.keys.held = True
    rig.engine.press()
    rig.listen()
    rig.engine.cancel()
    rig.engine.press() if by == "binding" else rig.keys.send("dictate", True)
    rig.listen()
    rig.say(speech("thank_you"))
    rig.engine.release()
    rig.settle()
    assert rig.window.text == "Thank you."


def test_a_headset_that_sends_zeros_at_first_is_not_shown_as_listening(rig):
    rig.begin()
    rig.microphone(Framer().push(np.zeros(11_200, np.float32)))
    rig.catch_up()
    assert (rig.engine.status.state, rig.engine.status.listening) == ("recording", False)
    rig.say(speech("thank_you"))
    assert rig.engine.status.listening
    rig.finish()
    assert (rig.window.text, rig.told()) == ("Thank you.", "")


@pytest.mark.parametrize(
    ("second_window", "typed", "kept"), [("1", "", "Thank you. Yes."), ("2", "Yes.", "Thank you.")]
)
def test_a_text_that_is_kept_is_not_pushed_aside_by_one_already_spoken(rig, second_window, typed, kept):
    wait_until(lambda: rig.engine.status.recognizer_pid, "the recognizer")
    os.kill(rig.engine.status.recognizer_pid, signal.SIGSTOP)
    for window, clip in (("1", "thank_you"), (second_window, "yes")):
        rig.window.focused = Focus(window)
        rig.begin()
        rig.say(speech(clip))
        rig.engine.toggle()
        rig.catch_up()
    rig.window.focused = Focus("2")
    os.kill(rig.engine.status.recognizer_pid, signal.SIGCONT)
    rig.settle()
    assert (rig.window.text, rig.engine.last_text) == (typed, kept)
    rig.dictate(speech("yes"))
    assert rig.engine.last_text == "Yes."


def test_room_noise_types_nothing(rig):
    assert rig.dictate(np.zeros(16_000, np.float32)) == ""
    assert rig.published(NothingHeard) and not rig.published(Notice)


def test_an_apps_rule_sets_verbatim_method_and_enter(rig):
    assert "Tuesday" not in rig.dictate(speech("correction"))
    rig.engine.apply(
        settings('apps = [{app = "edit*", verbatim = true, backend = "paste", press_enter = true}]')
    )
    assert "Tuesday" in rig.dictate(speech("correction"))
    assert (rig.window.methods, rig.window.keys) == (["auto", "paste"], ["enter"])


def test_the_microphone_never_opens_in_a_forbidden_app(rig):
    rig.engine.apply(settings('apps = [{app = "editor", never = true}]'))
    rig.engine.toggle()
    rig.settle()
    assert rig.openings.empty()
    rig.window.focused = Focus("2", "mail")
    assert rig.dictate(speech("report")) == REPORT


def test_new_replacements_apply_at_once(rig):
    rig.engine.set_phrases(Phrases(replacements=(Replacement("my manager", "Zoë"),)))
    assert rig.dictate(speech("report")) == REPORT.replace("my manager", "Zoë")


def test_a_password_leaves_no_preview_history_or_file(rig):
    before = rig.engine.last_text
    rig.window.focused = Focus("1", secure=True)
    rig.begin()
    for name in LONG:
        rig.say(speech(name))
    assert not list(rig.recordings.glob("*"))
    rig.finish()
    assert "manager" in rig.window.text
    assert (rig.published(Preview | Dictated), rig.engine.last_text) == ([], before)


@pytest.mark.parametrize("ending", ["toggle", "cancel"])
def test_only_a_long_dictation_is_on_disk_privately_and_until_it_ends(rig, ending):
    rig.begin()
    rig.say(speech(LONG[0]))
    assert not list(rig.recordings.glob("*"))
    for name in LONG[1:]:
        rig.say(speech(name))
    [path] = rig.recordings.iterdir()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path, path.parent)] == [0o600, 0o700]
    with wave.open(str(path)) as saved:
        assert saved.getnframes() > sum(len(speech(name)) for name in LONG)
    getattr(rig.engine, ending)()
    rig.settle()
    assert not path.exists() and ("sunny" in rig.window.text) == (ending == "toggle")


def test_a_long_dictation_that_was_not_typed_stays_on_disk_until_it_is(rig):
    rig.begin()
    for name in LONG:
        rig.say(speech(name))
    rig.engine.apply(settings('apps = [{app = "editor", never = true}]'))
    rig.finish()
    [path] = rig.recordings.iterdir()
    rig.window.focused = Focus("2", "mail")
    rig.engine.again()
    wait_until(lambda: not path.exists(), "the audio to be deleted")
    assert "manager" in rig.window.text


def test_after_sleep_the_microphone_closes_and_the_text_waits_for_again(rig, monkeypatch):
    rig.begin()
    rig.say(speech("report"))
    monkeypatch.setattr(engine, "now_ms", lambda: clock.now_ms() + 20_000)
    monkeypatch.setattr(rig.engine, "now", rig.engine.now)  # put back afterwards
    rig.say(speech("yes"))
    rig.settle()
    assert rig.microphone_closed.is_set() and rig.window.text == "" and "slept" in rig.told()
    rig.engine.again()
    wait_until(lambda: rig.window.text == REPORT, "the kept text")


def test_a_hold_during_loading_survives_a_change_of_model(start):
    rig = start(settings(model="tiny"))
    rig.begin()
    rig.say(speech("report"))
    rig.engine.apply(settings())
    rig.say(speech("thank_you"))
    rig.finish()
    assert rig.window.text == f"{REPORT} Thank you."
    assert (rig.engine.status.model, len(rig.published(Dictated))) == ("base.en", 1)


def test_the_language_of_an_app_and_of_the_last_dictation_reach_the_recognizer(start):
    hints = []

    class Watched(RecognizerProcess):
        def begin(self, take, given):
            hints.append((given.language, given.previous_language))
            super().begin(take, given)

    rig = start(settings('apps = [{app = "mail", language = "French"}]', "tiny", "auto"), Watched)
    rig.window.focused = Focus("2", "mail")
    rig.dictate(speech("languages/fr")[:64_000])
    rig.window.focused = Focus("1", "editor")
    rig.begin()
    rig.catch_up()
    assert hints == [("fr", None), ("auto", "fr")]


def test_an_english_only_model_with_another_language_is_an_error_and_loses_nothing(start):
    rig = start(settings(language="fr"))
    assert rig.engine.status.state == "error" and "only English" in rig.told()
    assert rig.dictate(speech("report")) == ""
    rig.engine.apply(settings())
    rig.engine.recover()
    rig.settle()
    assert (rig.window.clipboard, rig.engine.status.kept) == (REPORT, 0)


def test_a_clip_that_always_crashes_the_recognizer_is_set_aside(start):
    poisoned = True

    def crashing(options, emit):
        def watch(event):
            if poisoned and isinstance(event, ModelReady):
                os.kill(recognizer.pid, signal.SIGKILL)
            emit(event)

        recognizer = RecognizerProcess(options, watch)
        return recognizer

    rig = start(settings(model="tiny.en"), crashing)
    rig.begin()
    rig.say(speech("weather"))
    rig.engine.toggle()
    wait_until(lambda: rig.engine.status.kept, "the recording to be set aside", 120)
    poisoned = False
    assert "yazses recover" in rig.told() and len(list(rig.recordings.iterdir())) == 1
    assert rig.dictate(speech("report")) == REPORT


def test_with_a_damaged_model_and_an_unwritable_disk_the_recording_is_kept_in_memory(start, tmp_path):
    (tmp_path / "recordings").write_text("a file where the folder should be")
    (damaged := tmp_path / "damaged").mkdir()
    for name in ("model.bin", "tokenizer.json"):
        (damaged / name).write_text("{}")
    rig = start(settings(model=damaged))
    rig.begin()
    for name in LONG:
        rig.say(speech(name))
    rig.finish()
    assert rig.engine.status.state == "error" and "kept only until you quit" in rig.told()
    rig.engine.apply(settings())
    rig.engine.recover()
    rig.settle()
    assert "manager" in rig.window.clipboard and "sunny" in rig.window.clipboard


def test_a_recognizer_that_cannot_start_loses_nothing_and_all_is_recovered_at_once(start):
    attempts = 0

    def out_of_memory(options, emit):
        nonlocal attempts
        attempts += 1
        if attempts <= 3:
            raise OSError(errno.ENOMEM, "Cannot allocate memory")
        return RecognizerProcess(options, emit)

    rig = start(settings(), out_of_memory)
    rig.begin()
    rig.engine.cancel()
    rig.catch_up()
    assert attempts == 1, "a shortcut with the hotkey is no reason to try again"
    for clip in ("thank_you", "report"):
        assert rig.dictate(speech(clip)) == "" and rig.microphone_closed.is_set()
    assert rig.engine.status.kept == 2 and "Cannot allocate memory" in rig.told()
    rig.engine.recover()
    rig.settle()
    assert rig.window.clipboard == f"Thank you. {REPORT}"


def test_quitting_keeps_speech_for_the_next_start(start):
    first = start()
    first.begin()
    first.say(speech("report"))
    first.close()
    second = start()
    assert [notice.offer for notice in second.published(Notice)] == ["recover"]
    second.engine.post(lambda: (second.engine.recover(), second.engine.cancel()))
    second.catch_up()
    assert second.engine.status.kept == 1
    second.engine.discard_kept()
    second.catch_up()
    assert (second.engine.status.kept, list(second.recordings.iterdir())) == (0, [])


@pytest.mark.parametrize(
    ("model", "waits", "offers"),
    [("small.en", [1500] * 12, 1), ("small.en", [3000, 90, 90] * 4, 0), ("base.en", [1500] * 12, 0)],
)
def test_a_smaller_model_is_offered_once_and_only_when_waits_are_long(tmp_path, model, waits, offers):
    made = 0
    for _launch in range(2):
        recognition = Recognition(RecognizerProcess, tmp_path)
        recognition.options = ModelOptions(model)
        made += sum(map(recognition.should_offer_smaller_model, waits))
    assert made == offers
