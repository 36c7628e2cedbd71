import email
import json
import re
import threading
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from . import anthropic_api, google_api, openai_api, video_api
from .wire import RefusedError, require

KEY = "loopback-secret-7f3a9c51"
_ROUTES = {
    "/v1/responses": (openai_api.read_responses, openai_api.write_responses),
    "/v1/chat/completions": (openai_api.read_chat, openai_api.write_chat),
    "/v1/images/edits": (openai_api.read_edit, openai_api.write_edit),
    "/v1/messages": (anthropic_api.read_messages, anthropic_api.write_messages),
}
_ORDERS = {"/v1beta/interactions": video_api.Omni, "/v1/contents/generations/tasks": video_api.Seedance}
_MODELS = {
    "openai": "gpt-6-astra",
    "openai-compatible": "deepseek-flash",
    "anthropic": "claude-opus-5-5",
    "google": "gemini-3.8-flash",
    "google-video": "gemini-omni-1.2-flash",
    "veo": "veo-3.1-generate-001",
    "seedance": "dreamina-seedance-2-5-260628",
}
RUNNING = object()


@dataclass
class Raw:
    """A response that is sent as it is. With status 0, the connection is dropped."""

    status: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)


def error(status, /, message="no", headers=None, **fields):
    return Raw(status, json.dumps({"error": {"message": message, **fields}}).encode(), headers or {})


class Server(ThreadingHTTPServer):
    """`policy` takes an `Asked` and gives an `Answer` or a `Raw`.

    For a job it is asked at the order. `on_poll` and `on_download` take the job's id, and may give a `Raw` to send in
    place of the truth; `on_poll` may also give `RUNNING`.
    """

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.policy = None
        self.asked, self.refused, self.issued = [], [], {}
        self.on_poll = self.on_download = lambda job: None
        self.jobs, self.polled = {}, []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def model(self, provider="openai", **settings):
        """The settings of a model that this server answers for."""
        url = f"http://127.0.0.1:{self.server_port}{'' if provider == 'anthropic' else '/v1'}"
        return {
            "provider": provider,
            "model": _MODELS[provider],
            "base_url": url,
            "api_key_env": "LOOPBACK_KEY",
            **({"price": {"input": 0.3, "output": 1.2}} if provider == "openai-compatible" else {}),
            **({"project": "our-lab"} if provider == "veo" else {}),
        } | settings

    def handle_error(self, request, client_address):
        """Tests kill clients on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        data = self.rfile.read(length)
        self._send(self._answer(data) if len(data) == length else Raw(0))

    def do_GET(self):
        self._send(self._answer(b""))

    def _send(self, raw):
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
        server, path = self.server, self.path.partition("?")[0]
        if path.startswith("/signed/"):
            if KEY in str(self.headers):
                server.refused.append("the key was sent to the download host")
            return self._download(path.removeprefix("/signed/"))
        if not {f"Bearer {KEY}", KEY} & {
            self.headers[name] for name in ("Authorization", "x-api-key", "x-goog-api-key")
        }:
            return error(401, "Incorrect API key provided", code="invalid_api_key")
        if file := re.fullmatch(r"/v1beta/files/(\w+):download", path):
            return self._download(file[1])
        if self.command == "GET" or path.endswith(":fetchPredictOperation"):
            return self._poll((json.loads(data)["operationName"] if data else path).rpartition("/")[2])
        service = video_api.Veo if path.endswith(":predictLongRunning") else _ORDERS.get(path)
        try:
            if service:
                asked = service.read(json.loads(data), path)
            elif model := re.fullmatch(r"/v1/models/(.+):generateContent", path):
                asked, write = (
                    google_api.read_content(model[1], json.loads(data), server.issued),
                    google_api.write_content,
                )
            else:
                read, write = _ROUTES[path]
                asked = read(self._parts(data) if path.endswith("edits") else json.loads(data), server.issued)
            require(not (asked.form and asked.body.get("tools")), "a structured answer takes no tools")
        except (RefusedError, KeyError, ValueError) as refusal:
            server.refused.append(repr(refusal))
            return error(400, str(refusal), type="invalid_request_error")
        asked.headers = str(self.headers)
        server.asked.append(asked)
        answer = server.policy(asked)
        if isinstance(answer, Raw):
            return answer
        if service:
            job = f"job{uuid.uuid4().hex}"
            server.jobs[job] = service, asked, answer
            return Raw(200, json.dumps(service.accept(job, path)).encode())
        response = write(asked, answer.in_form() if asked.form else answer, server.issued)
        if asked.body.get("stream"):
            stream = anthropic_api.as_stream(anthropic_api.as_events(response))
            return Raw(200, stream, {"Content-Type": "text/event-stream"})
        return Raw(200, json.dumps(response).encode())

    def _poll(self, job):
        server = self.server
        server.polled.append(job)
        if isinstance(instead := server.on_poll(job), Raw):
            return instead
        if job not in server.jobs:
            return error(404, "It was not found.", status="NOT_FOUND")
        service, asked, answer = server.jobs[job]
        address = f"http://127.0.0.1:{server.server_port}"
        return Raw(200, json.dumps(service.report(job, asked, None if instead else answer, address)).encode())

    def _download(self, job):
        return self.server.on_download(job) or Raw(200, self.server.jobs[job][2].video, {"Content-Type": "video/mp4"})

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
