"""Hypotheses kept as they are made, so that a stopped run can carry on."""

import hashlib
import json
import sqlite3
from dataclasses import astuple
from pathlib import Path

from ...schema.corpus.utterance import Hypothesis
from ...schema.errors import InputError
from .listener import Clip


class Journal:
    """Keyed by all that decides a result, so an edited row or a changed setting never gets a stale one."""

    def __init__(self, path: Path, settings: str) -> None:
        self._settings = settings
        try:
            is_new = not (path.exists() and path.stat().st_size)
            self._database = sqlite3.connect(path, isolation_level=None, timeout=0)
            self._database.execute("PRAGMA locking_mode = EXCLUSIVE")
            if not is_new:
                self._database.execute("SELECT clip, hypotheses FROM heard LIMIT 0")  # fails on a file that is not ours
            self._database.executescript(
                "CREATE TABLE IF NOT EXISTS heard (clip TEXT PRIMARY KEY, hypotheses TEXT);"
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"
            )
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InputError(f"{path} is in use: another run is writing the same output") from None
            raise InputError(f"{path}: cannot keep progress there ({error}). Move it, or change --out.") from None

    def get(self, clip: Clip) -> list[Hypothesis] | None:
        found = self._database.execute("SELECT hypotheses FROM heard WHERE clip = ?", [self._key(clip)]).fetchone()
        return [Hypothesis(*fields) for fields in json.loads(found[0])] if found else None

    def add(self, clip: Clip, hypotheses: list[Hypothesis]) -> None:
        record = json.dumps([astuple(hypothesis) for hypothesis in hypotheses])
        self._database.execute("INSERT OR REPLACE INTO heard VALUES (?, ?)", [self._key(clip), record])

    def close(self) -> None:
        self._database.close()

    def _key(self, clip: Clip) -> str:
        file = clip.recording and clip.recording.stat()
        version = file and (file.st_size, file.st_mtime_ns)
        return hashlib.sha256(repr([self._settings, clip, version]).encode()).hexdigest()
