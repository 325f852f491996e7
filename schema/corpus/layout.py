"""Which of a corpus's files holds which split."""

from pathlib import Path

from ..errors import InputError
from ..findings import Findings
from ..labelled import EXTENSIONS, rasa, sequences
from ..text.files import extension, require_readable
from .splits import DEV, SPLITS, TEST, TRAIN

_SPLIT_OF_NAME = {"train": TRAIN, "test": TEST} | dict.fromkeys(("dev", "devel", "val", "valid", "validation"), DEV)
_UNLABELLED = ("unlabelled.jsonl", "unlabelled.jsonl.gz")


def corpus_files(path: Path, findings: Findings) -> dict[str, Path]:
    """By split. Dev or test may be missing. What is still to be split has the one key ""."""
    require_readable(path)
    found: dict[str, Path] = {}
    others = []
    for child in sorted(path.iterdir()) if path.is_dir() else []:
        if child.name.startswith("."):
            continue
        if sequences.matches(child, "") if child.is_dir() else extension(child) in EXTENSIONS:
            name = child.name.lower().removesuffix(".gz").removesuffix(extension(child))
            if (split := _SPLIT_OF_NAME.get(name)) is None:
                others.append(child)
            elif found.setdefault(split, child) != child:
                raise InputError(f"{path} has both {found[split].name} and {child.name}. Keep one.")
    # Rasa's files can be called anything, so beside others, a train.yml or a test.yml is just one more.
    is_rasa = all(extension(file) in rasa.EXTENSIONS for file in found.values())
    if is_rasa and len(found) < len(SPLITS) and (TRAIN not in found or len(found) < len(rasa.yaml_files(path))):
        return {"": path}
    if TRAIN not in found:
        raise InputError(
            f"{path} has {' and '.join(file.name for file in found.values())}, but no train file. "
            "Add one; or name one file instead, and it is split for you."
        )
    for other in others:
        if other != unlabelled_file(path):
            findings.note("A file that is not a split was left out", other)
    return {split: found[split] for split in SPLITS if split in found} if len(found) > 1 else {"": found[TRAIN]}


def unlabelled_file(corpus: Path) -> Path | None:
    """Logs that a folder holds beside its splits."""
    return next((corpus / name for name in _UNLABELLED if (corpus / name).is_file()), None)
