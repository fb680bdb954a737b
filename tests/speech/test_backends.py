import hashlib

import pytest

from tests.support.recordings import speech
from tests.support.speech import SAID, words
from yazses.core.transcript import ModelOptions
from yazses.speech import store
from yazses.speech.backend import Stop
from yazses.speech.errors import InterruptedPassError
from yazses.speech.model import Model, load_model
from yazses.speech.onnx import graphs
from yazses.speech.onnx.runtime import GRAPH_REVISION


@pytest.fixture(scope="module")
def model():
    store.fetch("base.en")
    return Model(ModelOptions("base.en", "cpu"))


def search(model, backend, clip, draft=()):
    return backend.encode(model.mel(clip), Stop()).search(model.vocabulary.start("en"), 60, draft)


@pytest.mark.parametrize("name", ["question", "garden"])
def test_the_short_window_on_onnxruntime_agrees_with_the_full_one_on_ctranslate2(model, name):
    quick, thorough = (search(model, backend, speech(name)) for backend in (model.quick, model.thorough()))
    assert quick.tokens == thorough.tokens
    assert words(model.vocabulary.decode(quick.tokens)) == words(SAID[name])
    assert quick.mean_log_probability == pytest.approx(thorough.mean_log_probability, abs=0.08)
    assert quick.times == pytest.approx(thorough.times, abs=0.6)


def test_a_draft_from_half_the_clip_leaves_the_answer_alone(model):
    clip = speech("library")
    draft = search(model, model.quick, clip[: len(clip) // 2]).tried
    assert search(model, model.quick, clip, draft).tokens == search(model, model.quick, clip).tokens


def test_a_stopped_pass_ends_and_the_next_one_works(model):
    stop = Stop()
    window = model.quick.encode(model.mel(speech("yes")), stop)
    stop.set()
    with pytest.raises(InterruptedPassError):
        window.search(model.vocabulary.start("en"), 20)
    assert words(model.vocabulary.decode(search(model, model.quick, speech("yes")).tokens)) == ["yes"]


def test_a_gpu_that_cannot_decode_is_passed_over(monkeypatch):
    store.fetch("tiny.en")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 1)
    assert load_model(ModelOptions("tiny.en", "auto")).device == "cpu"


def test_a_change_to_the_graphs_comes_with_a_new_revision():
    with open(graphs.__file__, encoding="utf-8") as source:
        digest = hashlib.sha256(source.read().encode()).hexdigest()[:12]
    assert (GRAPH_REVISION, digest) == (1, "a6893624ee81"), "raise GRAPH_REVISION, then update both here"
