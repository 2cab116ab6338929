"""Stand-ins for the few modules of the engines that the hooks import, and a proxy that keeps what it is sent."""

import enum
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace

import pytest

from tandem_dash_plugin import reporting


class HookRegistry:
    hooks = {}  # noqa: RUF012

    @classmethod
    def register(cls, target, hook, hook_type):
        cls.hooks[target] = (hook, hook_type)


def stand_in(name, **members):
    parts = name.split(".")
    for end in range(1, len(parts) + 1):
        module = sys.modules.setdefault(".".join(parts[:end]), ModuleType(".".join(parts[:end])))
        module.__path__ = []
        module.__spec__ = ModuleSpec(module.__name__, None)
    vars(module).update(members)


stand_in("vllm", envs=SimpleNamespace(VLLM_COMPUTE_NANS_IN_LOGITS=False))
stand_in("vllm.v1.metrics.loggers", StatLoggerBase=type("StatLoggerBase", (), {}))
stand_in("sglang.srt.plugins.hook_registry", HookRegistry=HookRegistry, HookType=enum.Enum("HookType", "BEFORE AFTER"))
stand_in("sglang.srt.observability")
stand_in("sglang.srt.utils.request_logger")


@pytest.fixture(autouse=True)
def fresh_process(monkeypatch):
    monkeypatch.delenv("TANDEM_COLLECT_URL", raising=False)
    reporting._open_outbox.cache_clear()


@pytest.fixture
def receiver():
    """Answers with its queued `statuses`, then with 200, and only while `may_answer` is set."""
    state = SimpleNamespace(batches=[], tokens=[], statuses=[], asked=threading.Event(), may_answer=threading.Event())
    state.may_answer.set()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            state.batches.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            state.tokens.append(self.headers["authorization"])
            state.asked.set()
            state.may_answer.wait()
            self.send_response(state.statuses.pop(0) if state.statuses else 200)
            self.send_header("location", "/elsewhere")
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        state.url = f"http://127.0.0.1:{server.server_port}/v1/collect/gpu"
        yield state
        state.may_answer.set()
        server.shutdown()
