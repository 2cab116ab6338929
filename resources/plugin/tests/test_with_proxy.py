"""The plugin's own code and thread, against the built proxy."""

import json
import os
import re
import subprocess
import threading
import time
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from samples import sglang_output, sglang_stats, stat_logger, vllm_iteration, vllm_request, vllm_scheduler

from tandem_dash_plugin import sglang_hooks

CLI = Path(__file__).parents[3] / os.environ.get("BUILD_DIR", "out") / "main/cli.js"


class Engine(BaseHTTPRequestHandler):
    """Calls the hooks of the engine that the model is named after, with the id that it would have taken."""

    def do_GET(self):
        self.answer({"data": [{"id": "vllm"}, {"id": "sglang"}]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if body["model"] == "vllm":
            request = vllm_request(request_id=f"chatcmpl-{self.headers['x-request-id']}")
            stat_logger().record(vllm_scheduler(), vllm_iteration(request, tokens=21))
        else:
            sglang_hooks.after_request(None, None, None, sglang_output(id=body.get("rid", "its-own")))
            sglang_hooks.after_stats(None, SimpleNamespace(labels={}), sglang_stats())
        choice = {"message": {"role": "assistant", "content": "Hi"}, "finish_reason": "length"}
        self.answer({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 21}})

    def answer(self, body):
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def engine_url():
    with ThreadingHTTPServer(("127.0.0.1", 0), Engine) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


@pytest.fixture
def proxy(tmp_path, monkeypatch):
    command = ["node", CLI, "serve", "--port", "0", "--no-keychain", "--data-dir", tmp_path]
    with subprocess.Popen(command, env={"PATH": os.environ["PATH"]}, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[1] for line in process.stdout if (found := re.search(r"//([\d.:]+)/v1", line)))
            monkeypatch.setenv("TANDEM_COLLECT_URL", f"http://{address}/v1/collect/gpu")
            monkeypatch.setenv("TANDEM_COLLECT_TOKEN", (tmp_path / "dash-collect.token").read_text())

            def call(method, path, body=None):
                with closing(HTTPConnection(address)) as connection:
                    connection.request(method, path, body and json.dumps(body), {"content-type": "application/json"})
                    return json.load(connection.getresponse())

            yield call
        finally:
            process.terminate()


def joined_row(proxy, model):
    proxy("POST", "/v1/chat/completions", {"model": model, "messages": [{"role": "user", "content": "Hi"}]})
    for _ in range(300):
        [row] = proxy("GET", "/v1/usage/requests?limit=1")["data"]
        if row["l2_join"]:
            break
        time.sleep(0.1)
    return row


@pytest.mark.parametrize("kind", ["vllm", "sglang"])
def test_a_row_gets_the_engines_figures(kind, engine_url, proxy):
    proxy("POST", "/v1/config/backends", {"id": "gpu", "kind": kind, "url": engine_url})
    if kind == "sglang":
        # Its requests are tagged only once its plugin has been heard from.
        assert joined_row(proxy, kind)["l2_join"] == "approximate"
    expected = {
        "l2_join": "exact",
        "cached_tokens": 60,
        "queue_ms": 5,
        "prompt_ms": 80,
        "prefill_tps": 500,
        "decode_ms": 400,
        "decode_tps": 50,
        "preemptions": 1,
        "engine_finish": "length",
        "draft_accepted": 14 if kind == "sglang" else None,
    }
    row = joined_row(proxy, kind)
    assert {name: row[name] for name in expected} == expected
