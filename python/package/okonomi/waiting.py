"""Long work that Ctrl-C can stop."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from ._native import Task

TICK_SECONDS = 0.1

T = TypeVar("T")


def interruptibly(
    work: Callable[[], T], task: Task | None = None, tick: Callable[[], None] = lambda: None, grace: float = 0
) -> T:
    """Does the work on a thread of its own, so that this one is free for signals and for `tick`.

    If one of those raises an exception, the work gets `grace` seconds to finish, and is then cancelled.
    """
    task = task or Task()
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(task.run(work))
        except BaseException as error:
            outcome.set_exception(error)

    worker = threading.Thread(target=run)
    try:
        try:
            worker.start()
        except RuntimeError:
            # No thread starts while Python exits, and a last commit must still be made.
            run()
        while not wait([outcome], TICK_SECONDS).done:
            tick()
        if outcome.exception() is None:
            tick()
    except BaseException:
        try:
            wait([outcome], grace)
        finally:
            task.cancel()
        if worker.is_alive():
            worker.join()
        raise
    try:
        return outcome.result()
    finally:
        # An exception would otherwise keep itself alive through this frame, and with it a writer and its lock.
        outcome = Future()
