import ssl
import subprocess

import pytest
from loopback import Server, players


@pytest.fixture
def server(monkeypatch):
    """Behind TLS, with a certificate that nobody has signed."""
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out own.pem"
    names = ["-subj", "/CN=loopback", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("own.pem", "key.pem")

    class Secure(Server):
        def get_request(self):
            connection, address = super().get_request()
            return context.wrap_socket(connection, server_side=True), address

    with Secure() as running:
        yield running
        running.shutdown()


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_server_is_spoken_to_only_once_its_certificate_is_trusted(server, counting, monkeypatch, provider):
    server.policy = players.counter
    model = {"base_url": server.model(provider)["base_url"].replace("http:", "https:"), "retries": 0}
    (refused,) = counting(provider=provider, model=model, limit=1).run["episodes"]
    assert refused["outcome"] == "invalid"
    assert "CERTIFICATE_VERIFY_FAILED" in refused["reason"]
    assert server.asked == []
    monkeypatch.setenv("SSL_CERT_FILE", "own.pem")
    assert [each["score"] for each in counting(provider=provider, model=model, limit=4).run["episodes"]] == [100] * 4
