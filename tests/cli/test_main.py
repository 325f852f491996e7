"""The command line starts quickly."""

import subprocess
import sys


def test_help_and_the_checks_before_training_import_no_heavy_library():
    script = """
import contextlib, sys
from misheard.cli import main as cli
for command in cli.COMMANDS:
    with contextlib.suppress(SystemExit):
        cli.main([command, "--help"])
for_help = {"numpy", "pydantic", "tensorflow"} & set(sys.modules)
import misheard.cli.local_run
sys.exit(" ".join(for_help | {"tensorflow", "apache_beam"} & set(sys.modules)) or None)
"""
    done = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
