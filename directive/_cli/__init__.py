"""The `directive` command."""

import argparse
import sys
import traceback
from collections.abc import Sequence

from .._support.extras import MissingExtraError
from .._support.settings import info
from . import demo, layouts, levels, viewing
from .arguments import parser
from .console import say, silence_closed_stderr

_TROUBLE = {"check": 2, "diff": 2}  # as their 1 means that they found something


def _show_info(options: argparse.Namespace) -> None:
    now = info()
    print(f"directive {now.version}")
    print(f"instruction set: {now.isa} (available: {', '.join(now.available_isas)})")
    print(f"threads: {now.threads}")


def _demo(options: argparse.Namespace) -> None:
    demo.run(options.folder)


def _run(options: argparse.Namespace) -> int:
    if options.command in _TROUBLE:
        is_clean = levels.check if options.command == "check" else levels.diff
        return 0 if is_clean(options) else 1
    commands = {"demo": _demo, "info": _show_info, "export": levels.export, "view": viewing.run}
    (commands | {"convert": layouts.convert, "plot": layouts.picture})[options.command](options)
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    silence_closed_stderr()
    options = parser().parse_args(arguments)
    if hasattr(sys.stdout, "reconfigure"):  # a console may lack the letters of a file's name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(options)
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (ValueError, MissingExtraError) as error:
        say(str(error))
    except MemoryError:
        say("there is not enough memory")
    except KeyboardInterrupt:
        say("interrupted")
        return 130
    except Exception:  # a fault of ours, which must not pass for a finding
        traceback.print_exc()
    return _TROUBLE.get(options.command, 1)
