"""Runs roc-validator on a bundle with no network. It is run by the validator's own Python, in .venv/roc."""

import io
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

import requests
import requests_cache
import urllib3
from rocrate_validator.cli import cli

CONTEXT = "https://w3id.org/ro/crate/1.1/context"


class FromThePackage(requests.adapters.HTTPAdapter):
    def send(self, request, **options):
        body = io.BytesIO((files("rocrate") / "data" / "ro-crate.jsonld").read_bytes())
        headers = {"Content-Type": "application/ld+json"}
        raw = urllib3.HTTPResponse(body, headers, 200, preload_content=False, request_url=request.url)
        return self.build_response(request, raw)


with tempfile.TemporaryDirectory() as folder:
    cache = str(Path(folder, "cache"))
    with requests_cache.CachedSession(cache, backend="sqlite", expire_after=-1) as session:
        session.mount("https://", FromThePackage())
        assert session.get(CONTEXT).json()["@id"] == CONTEXT
    options = ["--offline", "--cache-path", cache, "--no-paging", "-p", "process-run-crate", "-f", "json"]
    cli(["-y", "validate", *options, *sys.argv[1:]])
