"""Only a process that has the run's own key can talk to its coordinator or its workers."""

import socket
from contextlib import ExitStack
from dataclasses import replace

import pytest
from distributed import Client, Security

from dualexam.loading.config import Distribution
from dualexam.runtime.distributed.clusters import connected
from dualexam.runtime.distributed.rpc import DisconnectedError, RpcConnection, RpcServer


def _first_byte(connection):
    try:
        return connection.recv(1)
    except ConnectionResetError:
        return b""


def test_the_coordinator_answers_only_over_tls_and_with_the_runs_key():
    with ExitStack() as stack:
        exchange = stack.enter_context(RpcServer("127.0.0.1", lambda ticket, line: line.serve(ticket)))
        stack.callback(exchange.shutdown)
        with RpcConnection.connect(exchange.address, "hello") as line:
            assert line.call("upper") == "HELLO"
        other = Security.temporary()
        with pytest.raises((OSError, DisconnectedError)):
            stranger = replace(exchange.address, certificate=other.tls_client_cert, key=other.tls_client_key)
            RpcConnection.connect(stranger, "hello").call("upper")
        with socket.create_connection(exchange.server_address) as plain:
            plain.sendall(b"not TLS")
            assert _first_byte(plain) in (b"", b"\x15")  # It hangs up, with an alert at most.


def test_another_user_cannot_connect_to_the_local_workers_scheduler():
    with connected(Distribution(workers=1), 1) as client:
        address = client.scheduler.address
        assert address.startswith("tls://127.0.0.1")
        with pytest.raises(OSError):
            Client(address, security=Security.temporary(), timeout=1, set_as_default=False)


def test_an_unencrypted_cluster_elsewhere_is_refused_before_anything_is_sent(dualexam, spec, monkeypatch):
    monkeypatch.setattr("distributed.Client", lambda *_, **__: pytest.fail("it tried to connect"))
    done = dualexam("agent", "--agent", "noop", "--spec", spec("counter"), "--cluster", "tcp://scheduler.invalid:8786")
    assert done.status == 2
    assert "is not encrypted" in done.err
