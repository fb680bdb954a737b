import random
from collections import Counter

import pytest

from yazses.core import dictation as d
from yazses.core.hold import KeyEvent


class Run:
    """The state machine with a clock that ticks at every deadline, as the engine's does."""

    def __init__(self, **rules):
        self.state, self.rules, self.now, self.effects = d.Dictation(), d.Rules(**rules), 0, []

    def send(self, event):
        self.state, effects = d.step(self.state, event, self.now, self.rules)
        self.effects += effects
        return [effect for effect in effects if not isinstance(effect, d.CheckKey)]

    def key(self, key, down=True):
        return self.send(KeyEvent(self.now, key, down))

    def wait(self, ms):
        until, effects = self.now + ms, []
        while (due := d.deadline(self.state, self.rules)) is not None and due <= until:
            assert due > self.now or not effects, "a deadline that a tick does not move would spin the engine"
            self.now = max(self.now, due)
            effects += self.send("tick")
        self.now = until
        return effects

    def hear(self, ms, speech=True, speaking=False):
        effects = []
        for _ in range(ms // 10):
            effects += self.wait(10)
            effects += self.send(d.Heard(self.state.takes, 10, speech, speaking))
        return effects

    def dictate(self):
        self.key("dictate")
        self.hear(1000)
        return self.key("dictate", down=False)


@pytest.fixture
def run():
    return Run()


def test_release_in_silence_finishes_at_once(run):
    assert run.dictate() == [d.Release(1, attended=True), d.Finish(1)]


def test_recording_runs_on_until_the_person_stops(run):
    run.key("dictate")
    run.hear(1000, speaking=True)
    assert run.key("dictate", down=False) == [d.Release(1, attended=True)]
    assert run.hear(100, speaking=True) == []
    assert run.hear(10) == [d.Finish(1)]


def test_run_on_is_capped(run):
    run.key("dictate")
    run.hear(1000, speaking=True)
    run.key("dictate", down=False)
    assert run.hear(d.RUN_ON_MS - 10, speaking=True) == []
    assert run.hear(10, speaking=True) == [d.Finish(1)]


def test_audio_that_is_late_at_release_is_waited_for(run):
    run.key("dictate")
    run.hear(1000)
    run.wait(200)
    assert run.key("dictate", down=False) == [d.Release(1, attended=True)]
    assert run.send(d.Heard(1, 100, True, False)) == []
    assert run.send(d.Heard(1, 100, True, False)) == [d.Finish(1)]


def test_a_shortcut_with_no_microphone_raises_no_warning(run):
    run.key("dictate")
    assert run.send(d.MicrophoneFailed(1, "none")) == []
    assert run.key("other") == [d.End(1, "cancelled")]


def test_a_hold_with_no_microphone_does(run):
    run.key("dictate")
    run.send(d.MicrophoneFailed(1, "none"))
    assert run.wait(300)[1:] == [d.Warn("none"), d.End(1, "silent")]


def test_texts_wait_for_earlier_ones_and_for_the_key(run):
    run.dictate()
    run.dictate()
    assert run.send(d.Decoded(2)) == []
    run.key("dictate")
    run.hear(500)
    assert run.send(d.Decoded(1)) == []
    assert run.key("dictate", down=False)[-1] == d.Deliver(1)
    assert run.send(d.Settled(1, "delivered")) == [d.End(1, "delivered"), d.Deliver(2)]


def test_escape_after_release_belongs_to_the_focused_app(run):
    run.dictate()
    assert run.key("escape") == []
    assert run.send("cancel") == [d.End(1, "cancelled")]


def test_the_length_limit_transcribes_what_there_is():
    run = Run(max_record_seconds=2)
    run.key("toggle")
    assert run.hear(2000) == [d.Release(1, attended=True), d.Finish(1)]


def test_a_lost_release_is_noticed(run):
    run.key("dictate")
    run.hear(1000)
    assert d.CheckKey("dictate") in run.effects
    assert run.send(d.KeyChecked(True)) == []
    assert run.send(d.KeyChecked(False))[-1] == d.Finish(1)


def test_a_key_that_cannot_be_checked_is_given_up_after_a_long_silence(run):
    run.key("dictate")
    run.hear(1000, speaking=True)
    run.hear(d.ABANDONED_MS - 100)
    assert run.send(d.KeyChecked(None)) == []
    run.hear(100)
    assert run.send(d.KeyChecked(None))[-1] == d.Finish(1)
    assert run.key("dictate") == [d.Record(2, command=False)]


def test_a_cancelled_key_that_cannot_be_checked_is_not_waited_for(run):
    run.key("dictate")
    run.key("escape")
    run.send(d.KeyChecked(None))
    assert d.deadline(run.state, run.rules) is None
    assert run.key("dictate") == [d.Record(2, command=False)]


@pytest.mark.parametrize(("gap_ms", "attended"), [(d.STALL_MS, True), (3_600_000, False)])
def test_a_gap_in_the_audio_ends_the_take_and_sleep_forbids_typing(run, gap_ms, attended):
    run.key("toggle")
    run.hear(1000)
    run.now += gap_ms
    assert run.send(d.Heard(1, 10, True, True)) == [d.Release(1, attended), d.Warn(d.STALLED), d.Finish(1)]


def test_pausing_delivers_the_recording_and_ignores_the_key(run):
    run.key("toggle")
    run.hear(1000)
    assert run.send("pause")[-1] == d.Finish(1)
    assert run.key("dictate") == []
    run.send("resume")
    assert run.key("dictate") == [d.Record(2, command=False)]


def random_event(rng, run):
    take = max(1, run.state.takes - rng.choice((0, 0, 0, 1, 2)))
    delivering = [pending.take for pending in run.state.pending if pending.stage == "delivering"]
    events = {
        KeyEvent(run.now, "dictate", rng.random() < 0.5): 20,
        KeyEvent(run.now, rng.choice(("command", "other", "escape", "toggle")), rng.random() < 0.6): 6,
        d.Heard(take, 10, rng.random() < 0.9, rng.random() < 0.4): 25,
        d.Decoded(run.state.pending[0].take if run.state.pending and rng.random() < 0.5 else take): 8,
        d.Settled(*((delivering[0], "delivered") if delivering else (take, "kept"))): 6 if delivering else 1,
        d.MicrophoneFailed(take, "gone"): 1,
        d.Refused(take): 0.5,
        d.KeyChecked(rng.choice((True, False, None))): 2,
        rng.choice(("cancel", "pause", "resume", "resume", "resume", "recover")): 2,
    }
    return rng.choices(list(events), list(events.values()))[0]


def test_every_recording_ends_exactly_once_whatever_happens():
    outcomes = Counter()
    for seed in range(300):
        rng, run = random.Random(seed), Run(max_record_seconds=4)
        for _ in range(200):
            run.wait(rng.choice((0, 5, 30, 150, 400, 2000)))
            run.now += 60_000 * (rng.random() < 0.005)
            run.send(random_event(rng, run))
            assert run.state.recording is None or d.deadline(run.state, run.rules) is not None
        run.send("quit")

        lives = {}
        for effect in run.effects:
            if hasattr(effect, "take"):
                lives.setdefault(effect.take, []).append(getattr(effect, "outcome", type(effect).__name__))
        assert list(lives) == list(range(1, run.state.takes + 1)), seed
        for life in lives.values():
            assert " ".join(life) in LIVES, (seed, life)
            outcomes[life[-1]] += 1
        delivered = [effect.take for effect in run.effects if isinstance(effect, d.Deliver)]
        spoken = [take for take in delivered if lives[take][0] == "Record"]
        assert spoken == sorted(spoken), seed
    assert min(outcomes[outcome] for outcome in ("delivered", "cancelled", "silent", "kept")) > 100


LIVES = {
    *(f"Record {ending}" for ending in ("cancelled", "kept")),
    *(f"Record Release {ending}" for ending in ("cancelled", "silent", "kept")),
    *(
        f"{recording} {ending}"
        for recording in ("Record Release Finish", "Replay")
        for ending in ("cancelled", "kept", "Deliver delivered", "Deliver kept")
    ),
}
