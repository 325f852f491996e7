import argparse
from pathlib import Path

from .corpus_options import add_corpus_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    parser.add_argument("--out", metavar="RUN", required=True, help="the run folder; use the same one to retrain")
    parser.add_argument(
        "--preset",
        metavar="NAME",
        default="default",
        help="default, quick, fast, accurate, multilingual, bow, ffnn, ensemble, lstm, lstmcnn or spokenvec",
    )
    parser.add_argument("--config", metavar="FILE", type=Path, help="YAML settings, laid over the preset")
    parser.epilog = "Exit status: 0 pushed, 3 refused by the gate, 2 bad input, 1 anything else."


def run(arguments: argparse.Namespace) -> int:
    from ...schema.run_folder import RunFolder
    from ..config import Config
    from ..local_run import train

    config = Config.load(arguments.config, arguments.preset)
    return train(arguments.corpus, RunFolder(arguments.out), config, arguments.columns)
