import argparse

from ...schema.storage.run_folder import RunFolder
from ..config_options import add_config_arguments, config_from
from ..corpus_options import add_corpus_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    parser.add_argument("--out", metavar="RUN", required=True, help="the run folder; use the same one to retrain")
    add_config_arguments(parser)
    parser.epilog = "Exit status: 0 pushed, 3 refused by the gate, 2 bad input, 1 anything else."


def run(arguments: argparse.Namespace) -> int:
    from ..local_run import train

    return train(arguments.corpus, RunFolder(arguments.out), config_from(arguments), arguments.columns)
