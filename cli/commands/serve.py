import argparse

from ...pipeline import exit_status
from ...schema.storage.run_folder import RunFolder
from ...serving.runtime.quiet import loading_quietly


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="the folder given to train as --out")
    for protocol, default in (("grpc", 8500), ("rest", 8501)):
        meaning = "0 takes any free port (default: %(default)s)"
        parser.add_argument(f"--{protocol}-port", metavar="PORT", type=_port, default=default, help=meaning)
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on; there is no TLS or login (default: %(default)s)"
    )


def run(arguments: argparse.Namespace) -> int:
    import asyncio

    folder = RunFolder(arguments.run)
    folder.require_served()
    with loading_quietly():
        from ...serving.server.lifecycle import serve
    # An empty host, as from an unset variable, would mean every interface.
    asyncio.run(serve(folder, arguments.host or "127.0.0.1", arguments.grpc_port, arguments.rest_port))
    return exit_status.OK


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) >= 1 << 16:
        raise argparse.ArgumentTypeError(f"{text} is not a port, 0 to 65535")
    return int(text)
