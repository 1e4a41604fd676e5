"""Reads cases as JSON, and prints what Jinja or Prompty makes of each: text, or null for an error."""

import json
import re
import sys
import tempfile
from pathlib import Path


def jinja(case):
    from jinja2 import DictLoader, Environment

    environment = Environment(loader=DictLoader(case["included"]))
    return environment.from_string(case["text"]).render(case["values"])


def prompty(case):
    import prompty

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.prompty")
        path.write_text(case["text"], encoding="utf-8")
        messages = prompty.prepare(prompty.load(str(path)), case["values"])
    pairs = [(m["role"], m["content"]) if isinstance(m, dict) else (m.role, m.text) for m in messages]
    return "\n".join(text for role, text in pairs if role in ("system", "developer"))


def attempt(render, case):
    try:
        # An object's address differs from run to run.
        return re.sub(r" at 0x[0-9a-fA-F]+>", ">", render(case))
    except Exception:
        return None


render = {"jinja": jinja, "prompty": prompty}[sys.argv[1]]
floats = lambda value: float(value["$float"]) if "$float" in value else value
print(json.dumps([attempt(render, case) for case in json.load(sys.stdin.buffer, object_hook=floats)]))
