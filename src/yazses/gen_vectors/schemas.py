"""The JSON Schemas, derived from the types that the app itself uses."""

from typing import Any

import msgspec

from yazses.config.fields import features
from yazses.config.settings import Settings
from yazses.contract.files import BY_PLATFORM, CaseFile, Invariant, Vector, VectorFile
from yazses.contract.protocol import Handshake, Hello, Reply, Request
from yazses.contract.units import UNITS, Unit
from yazses.core.transcript import Transcript
from yazses.gen_vectors.vectors import KEBAB_CASE

Schema = dict[str, Any]


def schemas() -> dict[str, Schema]:
    messages = {"anyOf": [_of(message) for message in (Hello, Handshake, Request, Reply)]}
    titled = {
        "config": ("The settings file, config.toml", _of(Settings)),
        "features": ("The capabilities that can be switched, by their setting", _features()),
        "transcript": ("What the recognizer returns, and `transcribe --format json`", _of(Transcript)),
        "vector": ("A file in vectors/", _vector_file()),
        "invariants": ("semantic/invariants.json", _of(CaseFile[Invariant])),
        "protocol": ("A line between the runner and an implementation", messages),
    }
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        f"{name}.schema.json": dialect | schema | {"title": title} for name, (title, schema) in titled.items()
    }


def _of(shape: Any) -> Schema:
    """With every reference written out, so that a reader needs no resolver."""
    (schema,), definitions = msgspec.json.schema_components([shape], ref_template="{name}")

    def inline(node: Any) -> Any:
        if isinstance(node, dict):
            own = {key: inline(value) for key, value in node.items() if key != "$ref"}
            return inline(definitions[node["$ref"]]) | own if "$ref" in node else own
        return [inline(item) for item in node] if isinstance(node, list | tuple) else node

    return dict(inline(schema))


def _features() -> Schema:
    switches = {
        each.key: {
            "title": each.title,
            "description": each.description,
            "type": "boolean",
            "default": each.default,
        }
        for each in features()
    }
    return {"type": "object", "properties": switches, "additionalProperties": False}


def _vector_file() -> Schema:
    """Stricter than the runner, which also loads files that leave out what it does not need."""
    file = _of(VectorFile[Vector])
    case = file["properties"]["cases"]["items"]
    case["properties"]["id"]["pattern"] = KEBAB_CASE
    for schema in (file, case):
        schema["required"] = list(schema["properties"])
    file["allOf"] = [
        {
            "if": {"properties": {"unit": {"const": name}}},
            "then": {"properties": {"cases": {"items": {"properties": _case_of(unit)}}}},
        }
        for name, unit in UNITS.items()
    ]
    return file


def _case_of(unit: Unit) -> Schema:
    expected = _of(unit.output)
    if unit.platforms:
        by_platform = {"type": "object", "additionalProperties": expected, "required": unit.platforms}
        expected = {"type": "object", "properties": {BY_PLATFORM: by_platform}, "required": [BY_PLATFORM]}
    options = _of(unit.options) | {"additionalProperties": False}
    return {"options": options, "input": _of(unit.input), "expected": expected}
