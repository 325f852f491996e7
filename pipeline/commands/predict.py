import argparse
import json
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

from ...schema.errors import InputError
from ...schema.run_folder import RunFolder
from ...schema.signatures import Answer, Request
from ...serving.request_lines import arrived_lines, parse_request
from .. import exit_status

Answerer = Callable[[Sequence[Request]], list[Answer]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="the folder given to train as --out")
    parser.add_argument("text", metavar="TEXT", nargs="?", help="one sentence; without it, standard input is read")


def run(arguments: argparse.Namespace) -> int:
    from ...serving.local_model import LocalModel

    answerer = LocalModel(RunFolder(arguments.run).require_served()).answer
    if arguments.text is None:
        return _answer_lines(answerer, sys.stdin.buffer)
    (answer,) = answerer([Request.of_text(os.fsencode(arguments.text).decode(errors="replace"))])
    _print([answer.to_json()])
    return exit_status.OK


def _answer_lines(answerer: Answerer, stream: Any) -> int:
    """A faulty line gets {"error": ...} in its place, so that answers stay in step with requests."""
    status, number = exit_status.OK, 0
    for lines in arrived_lines(stream):
        parsed: list[Request | InputError] = []
        for line in lines:
            number += 1
            if not line.strip():
                continue
            try:
                parsed.append(parse_request(line))
            except InputError as error:
                parsed.append(InputError.at("standard input", number, str(error)))
                print(f"misheard: {parsed[-1]}", file=sys.stderr)
                status = exit_status.BAD_INPUT
        answers = iter(answerer([request for request in parsed if isinstance(request, Request)]))
        _print([next(answers).to_json() if isinstance(item, Request) else {"error": str(item)} for item in parsed])
    return status


def _print(replies: list[dict[str, Any]]) -> None:
    sys.stdout.buffer.write("".join(json.dumps(reply, ensure_ascii=False) + "\n" for reply in replies).encode())
    sys.stdout.buffer.flush()
