import argparse
from pathlib import Path

from ...pipeline import claim, exit_status
from ...schema.storage.run_folder import RunFolder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="the folder given to train as --out")


def run(arguments: argparse.Namespace) -> int:
    from ...serving.runtime.load_check import checked_session

    folder = RunFolder(arguments.run)
    folder.require_served()  # before the lock, which would leave a file in a mistyped folder
    with folder.locked():
        claim.require_free(folder)
        previous = folder.previous()
        checked_session(previous)
        withdrawn = folder.withdraw()
    kept = Path(folder.name, withdrawn.relative_to(folder.path))
    print(f"Version {previous.name} is served again. Version {withdrawn.name} is kept in {kept}.")
    return exit_status.OK
