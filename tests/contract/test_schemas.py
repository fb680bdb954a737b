import json
from functools import reduce

import msgspec
import pytest
from jsonschema import Draft202012Validator

from yazses.config.fields import features, fields
from yazses.config.settings import AppRule, Settings
from yazses.contract.adapter import ThisApp
from yazses.contract.protocol import HELLO, Reply, Request, encode
from yazses.core.transcript import Segment, Token, Transcript
from yazses.gen_vectors.reference import settings_page
from yazses.gen_vectors.schemas import schemas

SCHEMAS = schemas()


def accepts(name, value):
    validator = Draft202012Validator(SCHEMAS[f"{name}.schema.json"])
    return validator.is_valid(json.loads(msgspec.json.encode(value)))


@pytest.mark.parametrize("name", SCHEMAS)
def test_each_is_a_valid_schema(name):
    Draft202012Validator.check_schema(SCHEMAS[name])


def test_config_has_every_key_with_its_default_and_so_has_the_reference():
    page = settings_page()
    for field in fields():
        path = field.key.split(".")
        schema = reduce(lambda node, key: node["properties"][key], path, SCHEMAS["config.schema.json"])
        assert schema["default"] == json.loads(json.dumps(field.default))
        assert field.description
        assert field.key == "apps" or (f"| `{path[-1]}` |" in page and field.description in page)


def test_config_accepts_real_settings_and_refuses_wrong_ones():
    assert accepts("config", Settings(apps=(AppRule("kitty"),)))
    assert not accepts("config", {"hotkey": {"hold_threshold_ms": "long"}})
    assert not accepts("config", {"apps": [{"backend": "telepathy"}]})


def test_features_are_the_registry():
    switches = {feature.key: feature.default for feature in features()}
    assert SCHEMAS["features.schema.json"]["properties"].keys() == switches.keys()
    assert accepts("features", switches)
    assert not accepts("features", {"ui.telepathy": True})


def test_transcript_needs_token_confidence():
    segment = Segment(0.0, 0.5, "Yes.", (Token("Yes.", 0.9),))
    transcript = json.loads(msgspec.json.encode(Transcript("Yes.", (segment,), 1.0, "en", "en", 1.0)))
    assert accepts("transcript", transcript)
    del transcript["segments"][0]["tokens"][0]["confidence"]
    assert not accepts("transcript", transcript)


@pytest.mark.parametrize("slip", [{"id": "Not_Kebab"}, {"options": {"enabled": True}}, {"expected": 1}])
def test_vector_schema_knows_each_units_shapes(slip):
    case = {"id": "a", "description": "Why.", "options": {}, "input": "a", "expected": ""}
    file = {"unit": "postprocess.spacing", "contract_version": "1.0.0", "source": "a.py::b"}
    assert accepts("vector", file | {"cases": [case]})
    assert not accepts("vector", file | {"cases": [case | slip]})


def test_protocol_schema_fits_the_lines_that_are_sent():
    for message in (
        HELLO,
        ThisApp().handshake,
        Request(1, "a", {}, None),
        Reply(1, None),
        Reply(1, error="No."),
    ):
        assert accepts("protocol", json.loads(encode(message)))
    assert not accepts("protocol", {"output": "no id"})
