"""The arguments of every command that runs the pipeline with one config."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ..pipeline.built_in import PRESETS

if TYPE_CHECKING:
    from ..pipeline.config import Config


def add_config_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", metavar="NAME", default="default", help=f"one of {', '.join(PRESETS)}")
    parser.add_argument("--config", metavar="FILE", type=Path, help="YAML settings, laid over the preset")
    parser.add_argument(
        "--beam", metavar="NAME=VALUE", action="append", default=[], help="a Beam option, as in runner=FlinkRunner"
    )


def config_from(arguments: argparse.Namespace) -> "Config":
    from ..pipeline.config import Config

    config = Config.load(arguments.config, arguments.preset)
    given = (f"--{option.removeprefix('--')}" for option in arguments.beam)
    return config.model_copy(update={"beam_options": (*config.beam_options, *given)})
