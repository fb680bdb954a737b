"""`yazses models` against a hub on this machine that can misbehave."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from faster_whisper import WhisperModel

from tests.support.recordings import speech
from tests.support.speech import SAID, words
from yazses.speech import store

FILES = {"model.bin": b"weights" * 400_000, "tokenizer.json": b"{}", "config.json": b"{}"}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        content = self.server.files.get(self.path.rpartition("/")[2])
        self.send_response(200 if content else 404)
        self.send_header("X-Repo-Commit", "0" * 40)
        if content:
            self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
            self.send_header("Content-Length", str(len(content)))
        else:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.server.spoil(self.do_HEAD()))

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.requests, server.spoil = FILES, 0, lambda content: content
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def models(hub, tmp_path):
    environment = os.environ | {
        "XDG_CACHE_HOME": str(tmp_path),
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }
    command = [sys.executable, "-m", "yazses", "models"]
    return lambda *words: subprocess.run([*command, *words], env=environment, capture_output=True, text=True)


def test_a_repository_is_fetched_once_mended_when_cut_short_and_removed(models, hub, tmp_path):
    folder = tmp_path / "yazses/models/example--whisper"
    assert models("path", "example/whisper").stdout == f"{folder}\n"
    assert "example/whisper  installed" in models("list").stdout
    requests = hub.requests
    assert models("get", "example/whisper").returncode == 0
    assert hub.requests == requests

    (folder / "model.bin").write_bytes(b"cut")
    models("get", "example/whisper")
    assert (folder / "model.bin").read_bytes() == FILES["model.bin"]

    assert models("remove", "example/whisper").returncode == 0
    assert not folder.exists()


@pytest.mark.parametrize("spoil", [lambda content: content[: len(content) // 2], bytes.upper])
def test_a_cut_or_altered_download_leaves_nothing_and_can_be_tried_again(models, hub, tmp_path, spoil):
    whole, hub.spoil = hub.spoil, spoil
    failed = models("get", "example/whisper")
    assert failed.returncode == 2
    assert failed.stderr.splitlines()[-1].startswith("yazses: cannot download example/whisper")
    assert not [path for path in (tmp_path / "yazses/models").iterdir() if path.is_dir()]
    hub.spoil = whole
    assert models("get", "example/whisper").returncode == 0


def test_a_model_without_its_tokenizer_is_refused(models, hub):
    hub.files = {"model.bin": b"weights", "config.json": b"{}"}
    assert "has no tokenizer.json" in models("get", "example/whisper").stderr


def test_what_a_killed_download_left_is_cleared_away(models, tmp_path):
    (left := tmp_path / "yazses/models/.medium.partial/source").mkdir(parents=True)
    models("get", "example/whisper")
    assert not left.parent.exists()


@pytest.mark.parametrize("name", ["huge", "~nobody-here/model", "a/" + "b" * 300])
def test_an_unknown_name_lists_the_known_ones_without_asking_the_network(models, hub, name):
    failed = models("path", name)
    assert (failed.returncode, failed.stderr.count("\n"), hub.requests) == (2, 1, 0)
    assert "base.en" in failed.stderr


def test_a_folder_of_the_users_own_is_never_removed(models, tmp_path):
    (tmp_path / "model.bin").touch()
    assert models("remove", str(tmp_path)).returncode == 2
    assert (tmp_path / "model.bin").exists()


def test_stock_faster_whisper_reads_a_converted_model():
    segments, _ = WhisperModel(str(store.fetch("Tiny.EN")), "cpu").transcribe(speech("report"))
    assert words("".join(segment.text for segment in segments)) == words(SAID["report"])
