"""Checks values against the Bot API's field types, as listed in bot_api_types.json.

In that table `name?` is optional, `A|B` is either type, `=word` is that constant, and a list is a union.
To cover another method or type, add its name there with `{}` and call `rewrite_table`.
"""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tests.fake_telegram.errors import Violation, require

TABLE_FILE = Path(__file__).with_name("bot_api_types.json")
TABLE = json.loads(TABLE_FILE.read_text())


@dataclass
class Upload:
    name: str
    content: bytes


SCALARS = {
    "Integer": (int,),
    "Float": (int, float),
    "String": (str,),
    "Boolean": (bool,),
    "InputFile": (Upload,),
}


def decode_request(method, form):
    """Form values are all text: a field's type says which of them hold JSON."""
    fields = _fields("methods", method)[0]
    attached = set(re.findall(r'attach://([^"]+)', " ".join(map(str, form.values()))))
    params = {name: _decode(value, fields.get(name, "String"), name) for name, value in form.items()}
    _check_object({name: params[name] for name in params.keys() - attached}, "methods", method, method)
    return params


def check_result(method, result):
    check(result, TABLE["returns"][method], f"result of {method}")


def check(value, kind, where):
    if kind in SCALARS:
        if type(value) not in SCALARS[kind]:
            raise Violation(f"{where} must be {kind}")
    elif "|" in kind:
        _check_any(value, kind.split("|"), where)
    elif kind.startswith("="):
        require(value == kind[1:], f"{where} must be {kind[1:]}")
    elif kind.startswith("Array of "):
        require(isinstance(value, list), f"{where} must be an array")
        for item in value:
            check(item, kind.removeprefix("Array of "), f"{where}[]")
    elif kind not in TABLE["types"]:
        raise Violation(f"{where}: {kind} is not in {TABLE_FILE.name}")
    elif isinstance(TABLE["types"][kind], list):
        _check_any(value, TABLE["types"][kind], where)
    else:
        _check_object(value, "types", kind, where)


def _check_any(value, kinds, where):
    reasons = []
    for kind in kinds:
        try:
            return check(value, kind, where)
        except Violation as violation:
            reasons.append(f"as {kind}, {violation}")
    raise Violation("; ".join(reason for reason in reasons if TABLE_FILE.name not in reason) or reasons[0])


def _check_object(value, section, name, where):
    fields, required = _fields(section, name)
    require(isinstance(value, dict), f"{where} must be an object")
    if missing := required - value.keys():
        raise Violation(f"{where} lacks {', '.join(sorted(missing))}")
    for field, item in value.items():
        if field not in fields:
            raise Violation(f"{where} has no field {field}")
        check(item, fields[field], f"{where}.{field}")


@cache
def _fields(section, name):
    fields = TABLE[section][name]
    return {field.rstrip("?"): kind for field, kind in fields.items()}, {f for f in fields if "?" not in f}


def _decode(value, kind, name):
    if kind == "Integer|String":
        return int(value) if re.fullmatch(r"-?\d+", value) else value
    if isinstance(value, Upload) or (kind.endswith("String") and not kind.startswith("Array")):
        return value
    try:
        return json.loads(value)
    except ValueError:
        raise Violation(f"{name} must be {kind}") from None


def facts_from(specification):
    """The table, as the full specification gives it."""

    def kind(field):
        constant = re.search(r'(?:always "|, must be )(\w+)"?$', field["description"])
        return f"={constant[1]}" if constant else "|".join(field["types"])

    def facts(entry):
        fields = entry.get("fields", [])
        return entry.get("subtypes") or {f["name"] + ("" if f["required"] else "?"): kind(f) for f in fields}

    methods, types = specification["methods"], specification["types"]
    return {
        "about": TABLE["about"] | {"version": specification["version"]},
        "methods": {name: facts(methods[name]) for name in TABLE["methods"]},
        "returns": {name: "|".join(methods[name]["returns"]) for name in TABLE["methods"]},
        "types": {name: facts(types[name]) for name in TABLE["types"]},
    }


def rewrite_table(specification_file):
    sections = [
        f'"{title}": {{\n' + ",\n".join(f'  "{key}": {json.dumps(rows[key])}' for key in sorted(rows)) + "\n}"
        for title, rows in facts_from(json.loads(Path(specification_file).read_text())).items()
    ]
    TABLE_FILE.write_text("{\n" + ",\n".join(sections) + "\n}\n")
