"""The `misheard` command. Only the chosen command's module is imported, which keeps `--help` quick."""

import argparse
import errno
import importlib
import keyword
import os
import sys
from pathlib import Path

from ..pipeline import exit_status
from ..schema.errors import InputError, StageError
from ..schema.storage.paths import require_local

COMMANDS = {
    "demo": "train on the built-in corpus, then answer a few misheard sentences",
    "train": "train a model on a corpus, and push it if it passes the gate",
    "predict": "answer a sentence, or JSON lines from standard input, with the pushed model",
    "evaluate": "score the pushed model on a corpus, or compare two ASR releases, without training",
    "compare": "train variants of the config, and show what each method is worth on a corpus",
    "serve": "serve the pushed model on this machine, with TF Serving's gRPC and REST protocols",
    "rollback": "go back to the version that was served before",
    "kubeflow": "compile the pipeline for Kubeflow Pipelines, or run it there",
    "check": "describe a corpus and list its faults, without training",
    "import": "print labelled data and recogniser output as corpus JSON lines",
    "transcribe": "add real recogniser output to a corpus",
}
# Paths that are kept as they were typed.
_TYPED_PATHS = ("corpus", "out", "package", "run", "study")


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(
        prog="misheard", description="Domain, intent and slot models that stand up to speech recognition errors."
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if argv[:1] == [name]:
            command = importlib.import_module(f".commands.{name}{'_' * keyword.iskeyword(name)}", __package__)
            command.add_arguments(subparser)
    arguments = parser.parse_args(argv)
    try:
        _require_local_paths(arguments)
        return command.run(arguments)
    except (InputError, StageError) as error:
        print(f"misheard: {error}", file=sys.stderr)
        return exit_status.BAD_INPUT if isinstance(error, InputError) else exit_status.FAILED
    except KeyboardInterrupt:
        print("misheard: interrupted", file=sys.stderr)
        return exit_status.INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as with `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return exit_status.FAILED
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            print(f"misheard: {error.strerror}. Free some space, and run the same command again.", file=sys.stderr)
            return exit_status.FAILED
        if error.filename is None:
            raise
        print(f"misheard: {error.filename}: {error.strerror}", file=sys.stderr)
        return exit_status.BAD_INPUT


def _require_local_paths(arguments: argparse.Namespace) -> None:
    given = vars(arguments)
    for name, value in given.items():
        is_sentence = name == "run" and given.get("server")  # `predict --server` takes its text in that place
        if isinstance(value, Path) or (name in _TYPED_PATHS and value and not is_sentence):
            require_local(value)
