from pathlib import Path

import pytest

from misheard.schema.errors import InputError

from .reading import read_rows


@pytest.fixture
def write(tmp_path):
    def write(name: str, content: str | bytes) -> Path:
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def refusal(tmp_path):
    """The message with which labelled data is refused, without the temporary folder's name."""

    def refusal(path: Path, columns=None) -> str:
        with pytest.raises(InputError) as error:
            read_rows(path, columns)
        return str(error.value).replace(f"{tmp_path}/", "")

    return refusal
