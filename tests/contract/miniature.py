"""A port of one toy unit that shares no code with the app. An input that names a fault brings it about."""

import json
import os
import subprocess
import sys
import time

FLAW = sys.argv[1] if len(sys.argv) > 1 else ""
LINES = {
    "garbage": b"Loading dictionary...\n",
    "binary": b"\xff\xfe\x1b[2J\n",
    "not-an-object": b'"HELLO"\n',
    "deep": b"[" * 100_000 + b"\n",
    "nan": b'{"id": 1, "output": NaN}\n',
    "stale-id": b'{"id": 0, "output": "STALE-ID"}\n',
}


def say(**message):
    print(json.dumps(message), flush=True)


def answer(request):
    text = request["input"]
    if text in LINES:
        os.write(1, LINES[text])
    elif text == "crash":
        sys.exit("out of memory")
    elif text == "silent":
        time.sleep(600)
    elif text == "endless":
        while True:
            os.write(1, b"x" * 65536)
    elif text == "error":
        say(id=request["id"], error="cannot do that")
    elif text == "no-output":
        say(id=request["id"])
    elif text == "echo":
        say(id=request["id"], output=request)
    elif text == "pid":
        say(id=request["id"], output=os.getpid())
    elif text == "child":
        say(id=request["id"], output=subprocess.Popen([sys.executable, __file__, "mute"]).pid)
    else:
        if text == "chatty":
            sys.stderr.write("debug\n" * 100_000)
        say(id=request["id"], output=text.upper() + request["options"].get("platform", ""), error="")


if FLAW == "mute":
    time.sleep(600)
sys.stdin.readline()
if FLAW == "nameless":
    say(units=["toy.upper"])
platforms = [FLAW] if FLAW in ("linux", "android") else None
say(name="miniature", contract_version="0.0.1", units=["toy.upper"], platforms=platforms)
if FLAW == "deaf":
    time.sleep(600)
for line in sys.stdin:
    answer(json.loads(line))
