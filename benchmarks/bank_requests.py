"""How often a small real bot gets every typed value and listed name of a request right.

    ./run python -m misheard.benchmarks.bank_requests RUN

RUN is a run folder that was trained on the nlu.yml of Rasa's financial demo, with this config:

    types: {amount: money, day: date, account: digits, surname: code}
    catalogues: {vendor_name: vendors.txt}

vendors.txt has the `vendors` of bank_requests.yaml, one a line.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

NOW = "2027-01-05T10:00:00-05:00"
SLOTS = ("amount", "day", "account", "surname", "vendor_name")
PRIVATE_SLOT = "PERSON"

type Json = dict[str, Any]


def read_cases() -> list[Json]:
    kinds = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))["requests"]
    return [case | {"kind": kind} for kind, cases in kinds.items() for case in cases]


def request_of(case: Json) -> Json:
    texts = case["text"].split(" | ")
    heard = [{"text": text, "confidence": 0.5 * 0.7**rank} for rank, text in enumerate(texts)]
    request: Json = {"asr": heard, "now": NOW}
    if "expects" in case:
        request["context"] = {"expects": case["expects"]}
    if "values" in case:
        request["values"] = {PRIVATE_SLOT: case["values"]}
    return request


def written(resolved: Any) -> str:
    """A value as the cases write it."""
    if isinstance(resolved, dict):
        return f"{resolved['amount']} {resolved['currency'] or ''}".strip()
    return str(resolved)


def report(cases: list[Json], answers: Iterable[Json]) -> None:
    """Print each wrong answer, then the share of right ones. An extra slot makes an answer wrong."""
    results: dict[str, list[bool]] = {}
    for case, answer in zip(cases, answers, strict=True):
        names = (*SLOTS, PRIVATE_SLOT) if "values" in case else SLOTS
        expected = sorted(
            (name, str(value))
            for name in names
            if name in case
            for value in (case[name] if isinstance(case[name], list) else [case[name]])
        )
        found = sorted((slot["name"], written(slot["resolved"])) for slot in answer["slots"] if slot["name"] in names)
        results.setdefault(case["kind"], []).append(found == expected)
        if found != expected:
            print(f"{case['text']}\n    expected {expected}, found {found}")
    results["all"] = [right for kind in results.values() for right in kind]
    for kind, rights in results.items():
        print(f"{kind:15}{sum(rights):4} of {len(rights):3}{sum(rights) / len(rights):8.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run")
    command = [sys.executable, "-m", "misheard", "predict", parser.parse_args().run]
    cases = read_cases()
    requests = "".join(json.dumps(request_of(case)) + "\n" for case in cases)
    answers = subprocess.run(command, input=requests, stdout=subprocess.PIPE, text=True, check=True).stdout
    report(cases, map(json.loads, answers.splitlines()))


if __name__ == "__main__":
    main()
