"""Warnings, for whatever the command warns of."""

import inspect
import warnings
from pathlib import Path

from . import replies

_PACKAGE = str(Path(__file__).parent)


def warn(text: str) -> None:
    """Warns at the line that called into the package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, stacklevel=level)


def of_names(reply: replies.Named) -> None:
    """For each name that means no player, several, or a team."""
    for unknown in reply.unknown_names:
        warn(f"no player is named {unknown.name!r}; the nearest names are {unknown.near}")
    for partial in reply.partial_names:
        if len(partial.players) > 1 or partial.teams:
            warn(f"{partial.name!r} stands for {partial.players}{' and more' if partial.more else ''}")


def of_import(report: replies.Imported) -> None:
    """For the first rejection, and the first problem of each other kind."""
    first = next((problem for problem in report.problems if problem.rejected), None)
    if report.rejected:
        warn(f"{report.rejected} rejected" + (f", the first in {first.path!r}: {first.cause}" if first else ""))
    repairs = [problem for problem in report.problems if not problem.rejected]
    for problem in {problem.kind or problem.cause: problem for problem in reversed(repairs)}.values():
        others = f"; `problems` has more of the {report.warnings} warnings" if report.warnings > 1 else ""
        warn(f"in {problem.path!r}: {problem.cause}{others}")
    if report.passed_over and not report.files + report.unchanged + report.renamed:
        warn(f"no game file was found, and {report.passed_over} other files were passed over")


def of_export(report: replies.Export) -> None:
    if report.ambiguous_sizes:
        warn(f"boards of the sizes {report.ambiguous_sizes} can pack alike: match width and height as well as state")
    lost = {kind: count for kind, count in dict(report.left_out or {}).items() if count}
    if lost:
        warn(f"SGF cannot carry {lost}; `backup` and `merge` keep everything")
    if not report.games:
        warn("there was no game to export")
