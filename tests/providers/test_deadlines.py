"""A call ends at its timeout, however slowly the server sends or reads, and its connection is closed."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from dualexam.core import Conversation, InvalidError, Text
from dualexam.core.runs import RunBudget
from dualexam.providers.agents.openai import OpenAIAgent
from dualexam.providers.agents.openai_compatible import CompatibleAgent
from dualexam.providers.budget import Budget
from dualexam.providers.caller import ModelCaller, ask_agent

IN_THE_HEADERS = b"HTTP/1.1 200 OK\r\nX-Slow: "
IN_THE_BODY = b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n"
ANSWER = b'{"choices": [{"finish_reason": "stop", "message": {"content": "Hello."}}]}'


@contextmanager
def asking(serve, agent_class=CompatibleAgent, *, keeps_deadline=True, timeout=0.4):
    """Yield a function that asks an agent, whose server accepts one connection and gives it to `serve`."""

    def accept():
        with listener.accept()[0] as connection:
            serve(connection)

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        listener.settimeout(60)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        options = {"provider": "any", "model": "m", "base_url": address, "api_key_env": None}
        settings = agent_class.Settings(**options, timeout=timeout, retries=0)
        agent, caller = agent_class(settings), ModelCaller(settings, Budget(RunBudget()))
        assert agent.keeps_deadline
        agent.keeps_deadline = keeps_deadline
        served = pool.submit(accept)
        yield lambda text="Go.": ask_agent(
            caller, agent, Conversation(id="", briefing="", tools=(), observation=(Text(text=text),)), print
        )
        served.result()


def read_request(connection):
    received = b""
    while not received.endswith(b"}"):
        received += (more := connection.recv(65536))
        assert more


def trickle(connection, opening):
    """Send a byte at a time for half a minute, and expect the client to hang up before that."""
    with pytest.raises(OSError):
        connection.sendall(opening)
        for _ in range(1500):
            connection.sendall(b"x")
            time.sleep(0.02)


@pytest.mark.parametrize(
    ("agent_class", "opening", "keeps_deadline"),
    [
        (CompatibleAgent, IN_THE_HEADERS, True),
        (CompatibleAgent, IN_THE_BODY, True),
        (CompatibleAgent, IN_THE_HEADERS, False),
        (OpenAIAgent, IN_THE_HEADERS, True),
    ],
)
def test_a_server_that_trickles_is_hung_up_on(agent_class, opening, keeps_deadline):
    serving = asking(lambda connection: trickle(connection, opening), agent_class, keeps_deadline=keeps_deadline)
    with serving as ask, pytest.raises(InvalidError, match=r"no answer within 0\.4 s"):
        ask()


def test_a_connection_that_is_used_again_keeps_the_deadline_of_the_new_call():
    def serve(connection):
        for _ in range(2):
            read_request(connection)
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(ANSWER), ANSWER))
        read_request(connection)
        trickle(connection, IN_THE_HEADERS)

    with asking(serve, timeout=1) as ask:
        assert ask().text == "Hello."
        time.sleep(1)
        assert ask("A request of several writes. " * 40_000).text == "Hello."
        with pytest.raises(InvalidError, match="no answer within 1 s"):
            ask()
