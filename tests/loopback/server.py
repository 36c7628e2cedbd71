import email
import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from . import anthropic_api, openai_api
from .wire import RefusedError

KEY = "loopback-secret-7f3a9c51"
_ROUTES = {
    "/v1/responses": (openai_api.read_responses, openai_api.write_responses),
    "/v1/chat/completions": (openai_api.read_chat, openai_api.write_chat),
    "/v1/images/edits": (openai_api.read_edit, openai_api.write_edit),
    "/v1/messages": (anthropic_api.read_messages, anthropic_api.write_messages),
}
_MODELS = {"openai": "gpt-6-astra", "openai-compatible": "deepseek-flash", "anthropic": "claude-opus-5-5"}


@dataclass
class Raw:
    """A response that is sent as it is. With status 0, the connection is dropped."""

    status: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)


def error(status, message="no", headers=None, **fields):
    return Raw(status, json.dumps({"error": {"message": message, **fields}}).encode(), headers or {})


class Server(ThreadingHTTPServer):
    """`policy` takes an `Asked` and gives an `Answer` or a `Raw`."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.policy = None
        self.asked, self.refused, self.issued = [], [], {}
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def model(self, provider="openai", **settings):
        """The settings of a model that this server answers for."""
        url = f"http://127.0.0.1:{self.server_port}{'' if provider == 'anthropic' else '/v1'}"
        return {
            "provider": provider,
            "model": _MODELS[provider],
            "base_url": url,
            "api_key_env": "LOOPBACK_KEY",
        } | settings

    def handle_error(self, request, client_address):
        """Tests kill clients on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        data = self.rfile.read(length)
        raw = self._answer(data) if len(data) == length else Raw(0)
        if raw.status == 0:
            self.close_connection = True
            return
        with suppress(OSError):
            self.send_response(raw.status)
            for name, value in (
                {"Content-Type": "application/json", "Content-Length": len(raw.body)} | raw.headers
            ).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(raw.body)

    def _answer(self, data):
        server, (read, write) = self.server, _ROUTES[self.path]
        if self.headers["Authorization"] != f"Bearer {KEY}" and self.headers["x-api-key"] != KEY:
            return error(401, "Incorrect API key provided", code="invalid_api_key")
        try:
            asked = read(self._parts(data) if self.path.endswith("edits") else json.loads(data), server.issued)
        except (RefusedError, KeyError) as refusal:
            server.refused.append(repr(refusal))
            return error(400, str(refusal), type="invalid_request_error")
        server.asked.append(asked)
        answer = server.policy(asked)
        if isinstance(answer, Raw):
            return answer
        response = write(asked, answer, server.issued)
        if asked.body.get("stream"):
            stream = anthropic_api.as_stream(anthropic_api.as_events(response))
            return Raw(200, stream, {"Content-Type": "text/event-stream"})
        return Raw(200, json.dumps(response).encode())

    def _parts(self, data):
        form = email.message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + data)
        return [
            (
                part.get_param("name", header="content-disposition"),
                part.get_content_type(),
                part.get_payload(decode=True),
            )
            for part in form.get_payload()
        ]

    def log_message(self, *arguments):
        pass
