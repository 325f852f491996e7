"""What an install holds, as against the checkout."""

import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]


def test_a_build_has_one_top_level_name_and_every_file_that_the_code_reads(tmp_path):
    subprocess.run([sys.executable, "setup.py", "--quiet", "build", "--build-base", tmp_path], cwd=CHECKOUT, check=True)
    assert [path.name for path in (tmp_path / "lib").iterdir()] == ["misheard"]
    needed = [
        file.relative_to(CHECKOUT)
        for folder in ("schema", "speech", "evaluation", "models", "components", "serving", "pipeline", "cli")
        for file in (CHECKOUT / folder).rglob("*.*")
        if file.suffix != ".pyc" and file.name != "compose.yaml"
    ]
    assert len(needed) > 100
    needed += ["examples/demo.jsonl", "run", "requirements.lock"]
    assert [file for file in needed if not (tmp_path / "lib/misheard" / file).exists()] == []
