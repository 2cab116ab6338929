import socket

import pytest
from samples import stat_logger, vllm_iteration, vllm_request

from tandem_dash_plugin.figures import FinishedRequest
from tandem_dash_plugin.outbox import MOST_KEPT, MOST_PER_BATCH, Outbox
from tandem_dash_plugin.sender import Sender

REQUEST = FinishedRequest("a", 0, 1, 1, 0, 0, 0, 0, 0, "stop")


def sending(url, requests=1, token="secret"):
    outbox = Outbox("vllm", None)
    for _ in range(requests):
        outbox.add(REQUEST)
    return outbox, Sender(outbox, url, token)


def numbers(batches):
    return [[request["seq"] for request in batch["requests"]] for batch in batches]


def test_entries_are_sent_until_they_are_acknowledged(receiver, caplog):
    receiver.statuses = [503, 503, 307, 401]
    outbox, sender = sending(receiver.url)
    for _ in range(6):
        sender.send()
    outbox.add(REQUEST)
    sender.send()
    assert numbers(receiver.batches) == [[1]] * 5 + [[2]]
    assert set(receiver.tokens) == {"Bearer secret"}
    assert len(caplog.records) == 3


def test_a_batch_that_is_at_fault_does_not_hold_up_the_next(receiver):
    receiver.statuses = [400]
    outbox, sender = sending(receiver.url)
    sender.send()
    outbox.add(REQUEST)
    sender.send()
    assert numbers(receiver.batches) == [[1], [2]]


def test_an_idle_engine_sends_one_sign_of_life(receiver):
    _, sender = sending(receiver.url, requests=0)
    sender.send()
    sender.send()
    assert numbers(receiver.batches) == [[]]


def test_a_backlog_loses_its_oldest_and_says_how_many(receiver):
    _, sender = sending(receiver.url, requests=MOST_KEPT + 5)
    assert sender.send()
    assert numbers(receiver.batches) == [list(range(6, 6 + MOST_PER_BATCH))]
    assert receiver.batches[0]["dropped"] == 5


@pytest.mark.parametrize("token", ["secret", "secret\nsplit"])
def test_a_proxy_that_is_down_or_a_bad_token_loses_nothing_and_logs_no_token(token, caplog):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        outbox, sender = sending(f"http://127.0.0.1:{unused.getsockname()[1]}/", token=token)
        sender.send()
    assert len(outbox.unsent()) == 1
    assert "takes no reports" in caplog.text
    assert "secret" not in caplog.text


def test_hooks_go_on_while_the_proxy_hangs(receiver, monkeypatch):
    monkeypatch.setenv("TANDEM_COLLECT_URL", receiver.url)
    monkeypatch.setattr("tandem_dash_plugin.sender.TIMEOUT_SECONDS", None)
    receiver.may_answer.clear()
    logger = stat_logger()
    logger.log_engine_initialized()
    assert receiver.asked.wait(30)
    for _ in range(100):
        logger.record(None, vllm_iteration(vllm_request()))
    assert len(receiver.batches) == 1
