import argparse
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...pipeline import exit_status
from ...schema.corpus.jsonl import parse_line
from ...schema.errors import InputError
from ...schema.request import Request
from ...schema.storage.run_folder import RunFolder
from ...serving.arrived_lines import arrived_lines
from ...serving.runtime.quiet import loading_quietly

if TYPE_CHECKING:
    from ...serving.batching import Answerer

_TIMEOUT = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s RUN [TEXT]\n       %(prog)s --server HOST:PORT [options] [TEXT]"
    parser.add_argument("run", metavar="RUN", nargs="?", help="the folder given to train as --out")
    parser.add_argument("text", metavar="TEXT", nargs="?", help="one sentence; without it, standard input is read")
    server = parser.add_argument_group("asking a server, in place of RUN")
    server.add_argument("--server", metavar="HOST:PORT", help="the gRPC port of TF Serving or misheard serve")
    server.add_argument("--model-version", metavar="N", type=int, help="the version to ask (default: the newest)")
    server.add_argument("--timeout", metavar="SECONDS", type=float, help=f"for each call (default: {_TIMEOUT})")
    server.add_argument("--tls", action="store_const", const=True, help="use TLS")
    server.add_argument(
        "--tls-ca", metavar="FILE", type=Path, help="use TLS, and trust the certificates in this PEM file"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.server is not None:
        return _ask_server(arguments)
    if arguments.run is None:
        raise InputError("predict needs a run folder, or --server HOST:PORT")
    for option in ("model_version", "timeout", "tls", "tls_ca"):
        if getattr(arguments, option) is not None:
            raise InputError(f"--{option.replace('_', '-')} goes with --server")

    from ...serving.runtime.local_model import LocalModel

    model = LocalModel(RunFolder(arguments.run).require_served())
    return _answer(model.answer, model.resolver.check, arguments.text)


def _ask_server(arguments: argparse.Namespace) -> int:
    text = arguments.run  # the first argument, whatever argparse calls it
    # os.path does not mind a text that is too long to be a path.
    if arguments.text is not None or (text and os.path.isdir(Path(text, "serving"))):  # noqa: PTH112
        raise InputError("--server takes the place of RUN: give one or the other, and put TEXT in quotes")
    with loading_quietly():
        import grpc

        from ...serving import Client, ServingError

    tls = grpc.ssl_channel_credentials(arguments.tls_ca.read_bytes()) if arguments.tls_ca else bool(arguments.tls)
    timeout = _TIMEOUT if arguments.timeout is None else arguments.timeout
    with Client(arguments.server, version=arguments.model_version, timeout=timeout, tls=tls) as client:
        try:
            return _answer(client.predict_batch, client.check, text)
        except ServingError as error:
            print(f"misheard: {error}", file=sys.stderr)
            return exit_status.FAILED


def _answer(answerer: "Answerer", check: Callable[[Request], None], text: str | None) -> int:
    if text is None:
        return _answer_lines(answerer, check, sys.stdin.buffer)
    (answer,) = answerer([Request.of_text(os.fsencode(text).decode(errors="replace"))])
    _print([answer.to_json()])
    return exit_status.OK


def _answer_lines(answerer: "Answerer", check: Callable[[Request], None], stream: Any) -> int:
    """A faulty line gets {"error": ...} in its place, so that answers stay in step with requests."""
    status, number = exit_status.OK, 0
    for lines in arrived_lines(stream):
        parsed: list[Request | InputError] = []
        for line in lines:
            number += 1
            if not line.strip():
                continue
            try:
                check(request := Request.from_json(parse_line(line)))
                parsed.append(request)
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
