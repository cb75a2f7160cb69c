"""Long work that Ctrl-C can stop."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait

from ._native import Task

TICK_SECONDS = 0.1


def interruptibly(
    work: Callable[[Task], str],
    tick: Callable[[Task], None] = lambda _: None,
    give_up: Callable[[], None] = lambda: None,
) -> str:
    """Does the work on a thread of its own, so that this one is free for signals and for `tick`.

    If one of those raises an exception, the work is cancelled, and `give_up` is called.
    """
    task = Task()
    outcome: Future[str] = Future()

    def run() -> None:
        try:
            outcome.set_result(work(task))
        except BaseException as error:
            outcome.set_exception(error)

    worker = threading.Thread(target=run)
    worker.start()
    try:
        while not wait([outcome], TICK_SECONDS).done:
            tick(task)
        if outcome.exception() is None:
            tick(task)
    except BaseException:
        task.cancel()
        worker.join()
        give_up()
        raise
    return outcome.result()
