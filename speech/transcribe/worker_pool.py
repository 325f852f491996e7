"""Hears clips in several processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from ...schema.corpus.utterance import Hypothesis
from ...schema.errors import InputError
from .listener import Clip, Listener

type HypothesesOrFault = list[Hypothesis] | InputError

_listener: Listener | None = None


def hear_all(clips: Sequence[Clip], load: Callable[[], Listener], workers: int) -> Generator[HypothesesOrFault]:
    """Each clip's hypotheses or fault, in order. Close the generator to stop the workers."""
    if (workers := min(workers, len(clips))) <= 1:
        yield from map(partial(_outcome, load()), clips)
        return
    # The recognisers' libraries start threads, which a fork would not copy.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield from pool.map(partial(_hear, load), clips)
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _hear(load: Callable[[], Listener], clip: Clip) -> HypothesesOrFault:
    # Loaded here, since an error in a pool's initialiser never reaches the parent.
    global _listener
    _listener = _listener or load()
    return _outcome(_listener, clip)


def _outcome(listener: Listener, clip: Clip) -> HypothesesOrFault:
    try:
        return listener.hear(clip)
    except InputError as fault:
        return fault
