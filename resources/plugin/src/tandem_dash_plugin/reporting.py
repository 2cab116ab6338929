"""What the hooks of both engines share."""

import functools
import os
import threading
from collections.abc import Callable
from importlib.metadata import PackageNotFoundError, version
from typing import ParamSpec

from .outbox import Outbox
from .sender import Sender, log

Arguments = ParamSpec("Arguments")


def outbox_of(engine: str) -> Outbox:
    """Engines fork, and a thread does not follow a fork, so each process gets an outbox and a sender of its own."""
    return _open_outbox(engine, os.getpid())


@functools.cache
def _open_outbox(engine: str, _pid: int) -> Outbox:
    outbox = Outbox(engine, _version_of(engine))
    url, token = (os.environ.get(f"TANDEM_COLLECT_{name}", "").strip() for name in ("URL", "TOKEN"))
    threading.Thread(target=Sender(outbox, url, token).run, name="tandem-dash", daemon=True).start()
    return outbox


def _version_of(engine: str) -> str | None:
    try:
        return version(engine)[:64]
    except PackageNotFoundError:
        return None


def harmless(hook: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """Engines change their internals between releases. A hook that no longer fits says so once, and nothing more."""
    warned = False

    @functools.wraps(hook)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        nonlocal warned
        try:
            hook(*args, **kwargs)
        except Exception:
            if not warned:
                log.warning("%s does not fit this engine; some figures will be missing.", hook.__name__, exc_info=True)
            warned = True

    return guarded
