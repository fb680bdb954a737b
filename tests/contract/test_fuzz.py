"""Both ends of the protocol, and the file reader, on whatever bytes and values come."""

import io
import json
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.contract import write_json
from yazses.contract import runner
from yazses.contract.adapter import ThisApp
from yazses.contract.protocol import Handshake, Reply, serve
from yazses.contract.units import UNITS
from yazses.contract.values import MAX_BYTES, parse

seeded = settings(
    max_examples=150, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)

texts = st.text(st.characters(exclude_categories=()), max_size=8)  # lone surrogates too
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(texts | st.just("by_platform"), inner, max_size=3)
    ),
    max_leaves=5,
)
units = st.sampled_from(list(UNITS))
option_names = st.sampled_from(
    sorted({name for unit in UNITS.values() for name in unit.options.__struct_fields__})
)
options = st.dictionaries(option_names, values, max_size=1)
fields = st.sampled_from(["id", "unit", "options", "input", "output", "error", "protocol", "name", "units"])
messages = (
    st.fixed_dictionaries({"id": st.integers(), "unit": units, "options": options, "input": texts | values})
    | st.dictionaries(fields, values)
    | values
)
lines = messages.map(lambda message: json.dumps(message).encode()) | st.binary().map(
    lambda data: b"{" + data.replace(b"\n", b"")
)
PROBE = b'{"id": 7, "unit": "postprocess.spacing", "options": {}, "input": "a"}'


def replies_to(*requests):
    output = io.BytesIO()
    serve(ThisApp(), io.BytesIO(b"\n".join(requests)), output)
    return [json.loads(line) for line in output.getvalue().decode("ascii").splitlines()]


@seeded
@given(lines)
def test_serve_answers_any_line_once_and_carries_on(line):
    _, last = replies_to(line, PROBE)
    assert last == {"id": 7, "output": ""}


def test_serve_refuses_a_line_over_the_limit_once_and_skips_blank_ones():
    refusal, last = replies_to(b"x" * (2 * MAX_BYTES + 5), b"\r", b"", PROBE + b"\r")
    assert "larger than the limit" in refusal["error"]
    assert last == {"id": 7, "output": ""}


def test_serve_shakes_hands_only_on_its_own_protocol():
    handshake, refusal = replies_to(b'{"protocol": 1}', b'{"protocol": 2}')
    assert handshake["units"] == list(UNITS)
    assert "only protocol 1" in refusal["error"]


@seeded
@given(lines, st.sampled_from([Reply, Handshake]))
def test_the_runner_reads_any_line_as_a_message_or_as_garbage(line, shape):
    with suppress(ValueError):
        assert isinstance(parse(line, shape), shape)


cases = st.fixed_dictionaries(
    {"id": texts, "input": texts | values, "expected": values},
    optional={"options": options, "description": texts},
)


@seeded
@given(st.fixed_dictionaries({"unit": units | texts, "cases": st.lists(cases | values, max_size=2)}) | values)
def test_any_vector_file_gives_a_printable_report(tmp_path, file):
    write_json(tmp_path / "vectors/any.json", file)
    report = runner.run(tmp_path)
    assert report.results
    assert all(line.isprintable() for line in report.as_text().split("\n"))
    assert json.loads(json.dumps(report.as_json()))["failed"] == report.failed
