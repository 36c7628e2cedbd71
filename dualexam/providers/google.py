"""What Google's models share: settings, credentials, the SDK's client with its retries off, and response parsing.

Credentials for Vertex AI are read only from where the user has put them. No metadata server is ever asked.
"""

import importlib.util
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import Field

from ..core import CallError, InputError, InvalidError, StopRunError, TransientError, Usage
from ..core.errors import describe, install_hint
from .errors import BrokenOffError, JsonBody, blocked, failure, parse_body, translate_http_errors
from .hosted import EVENT_HOOKS, HostedSettings
from .pricing import count_at

_SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]
NO_CREDENTIALS = (
    "no credentials for Vertex AI: run `gcloud auth application-default login`, set GOOGLE_APPLICATION_CREDENTIALS "
    "to a service account's file, or name a variable that holds an access token in `api_key_env`"
)

_CONTENT_FILTERS = re.compile(
    r"SAFETY|RECITATION|PROHIBITED|BLOCKLIST|SPII|LANGUAGE|MODEL_ARMOR|ESCALATION|CONTENT_BLOCKED"
)
_HTTP_STATUSES = {3: 400, 7: 403, 8: 429, 9: 400, 11: 400, 16: 401}
"""The HTTP status for each gRPC code that a failed job may carry."""
_NAMED_STATUSES = {
    "invalid_request": 400,
    "invalid_argument": 400,
    "failed_precondition": 400,
    "out_of_range": 400,
    "parameter_unknown": 400,
    "authentication": 401,
    "unauthenticated": 401,
    "permission_denied": 403,
    "rate_limit_exceeded": 429,
    "resource_exhausted": 429,
}
"""The HTTP status for each name that an interaction may carry in place of a gRPC code."""


class GoogleApiSettings(HostedSettings):
    """The settings of any model that Google hosts."""

    api_version: str = Field(
        default="v1",
        pattern=r"^v\w+$",
        description="The version of the API. A model in preview may need `v1beta`, or `v1beta1` on Vertex AI.",
    )


class GeminiSettings(GoogleApiSettings):
    """The settings of a model on the Gemini API."""

    url_variable = "GOOGLE_GEMINI_BASE_URL"

    api_key_env: str | None = "GEMINI_API_KEY"


def credentials_file() -> Path | None:
    """Return the file of application default credentials, or None if none is named and gcloud has written none."""
    if named := os.environ.get("GOOGLE_APPLICATION_CREDENTIALS"):
        return Path(named).expanduser()
    home = os.environ.get("APPDATA") or Path.home() / ".config"
    file = Path(os.environ.get("CLOUDSDK_CONFIG") or Path(home, "gcloud"), "application_default_credentials.json")
    return file if file.is_file() else None


def credentials(settings: HostedSettings) -> Any:
    """Return credentials for Vertex AI, from an access token or a file. Raises `InputError` if none are usable."""
    from google.oauth2 import credentials as user
    from google.oauth2 import service_account

    service_credentials: Any = service_account.Credentials
    user_credentials: Any = user.Credentials
    if settings.api_key_env:
        return user_credentials(settings.key())
    if (file := credentials_file()) is None:
        raise InputError(NO_CREDENTIALS, code="missing_key")
    try:
        info = json.loads(file.read_bytes())
        if info["type"] == "service_account":
            return service_credentials.from_service_account_info(info, scopes=_SCOPES)
        if info["type"] == "authorized_user":
            return user_credentials.from_authorized_user_info(info)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{file} holds no usable credentials: {describe(error)}", code="missing_key") from None
    fix = "Put an access token in a variable, and name that in `api_key_env`"
    raise InputError(f"{file} is neither a service account's nor a user's credentials. {fix}", code="missing_key")


def missing_dependencies() -> list[str]:
    """Return a message for the SDK if it is not installed, or else an empty list."""
    is_installed = importlib.util.find_spec("google") and importlib.util.find_spec("google.genai")
    return [] if is_installed else [f"google-genai is not installed. {install_hint('google')}"]


def require_sdk() -> None:
    """Raise `InputError` if the SDK is not installed."""
    if problems := missing_dependencies():
        raise InputError(problems[0], code="missing_dependency")


class GoogleClient:
    """A client of Google's SDK, with its own retries off."""

    def __init__(self, settings: GoogleApiSettings, **access: Any) -> None:
        """Create the client. `access` must give the key or credentials, so that the SDK never searches for them."""
        import httpx2
        from google import genai

        options = genai.types.HttpOptions(
            # The SDK adds the API version to the address itself.
            base_url=settings.base_url and re.sub(r"(/v1(beta\d*)?)?/*$", "", settings.base_url),
            api_version=settings.api_version,
            timeout=None if settings.timeout is None else max(1, round(min(settings.timeout, 86_400) * 1000)),
            retry_options=genai.types.HttpRetryOptions(attempts=1),
            httpx_client=httpx2.Client(
                follow_redirects=True, limits=httpx2.Limits(max_connections=None), event_hooks=EVENT_HOOKS
            ),
        )
        self.api: Any = genai.Client(http_options=options, **access)

    def post(self, model: str, body: JsonBody, /) -> JsonBody:
        """Call `generate_content` with plain JSON both ways. The typed layer would re-encode each thought signature."""
        config = {
            "http_options": {"extra_body": body},
            "should_return_http_response": True,
            "automatic_continuation": False,
            "automatic_function_calling": {"disable": True},
        }
        response = self.api.models.generate_content(model=model, contents="replaced by the body's", config=config)
        return parse_body(response.sdk_http_response.body.encode())

    @contextmanager
    def translate_errors(self) -> Iterator[None]:
        """Turn the exceptions of the SDK and of Google's authentication into `CallError`s."""
        import httpx2
        from google.auth import exceptions as auth
        from google.genai import errors

        with translate_http_errors():
            try:
                yield
            except errors.APIError as error:
                raise google_failure(error.code, error.details, getattr(error.response, "headers", None)) from None
            except auth.GoogleAuthError as error:
                if isinstance(error, auth.TransportError) or error.retryable:
                    raise TransientError(f"no access token yet: {error}", turned_away=True) from None
                raise StopRunError(f"Google refused the credentials: {error}") from None
            except Exception as error:
                # The interactions API has its own exception types, in a private module.
                if not type(error).__module__.startswith("google.genai"):
                    raise
                if isinstance(error.__cause__, httpx2.RequestError):
                    raise error.__cause__ from None
                status, response = getattr(error, "status_code", None), getattr(error, "response", None)
                if status is None or status == 200:
                    raise BrokenOffError(f"the response is not a whole answer ({type(error).__name__})") from None
                raise google_failure(status, getattr(error, "body", None), response and response.headers) from None


def gemini_client(settings: GeminiSettings) -> GoogleClient:
    """Return a client for the Gemini API. Raises `InputError` if the SDK or the key is missing."""
    require_sdk()
    return GoogleClient(settings, api_key=settings.key(), enterprise=False)


def google_failure(status: int, body: object, headers: Mapping[str, str] | None = None) -> CallError:
    """Return the error for a failed response. Google puts the cause, the quota and the wait in a list of details."""
    body = body[0] if isinstance(body, list) and body else body
    if not (isinstance(body, dict) and isinstance(fields := body.get("error"), dict)):
        return failure(status, body, headers)
    details = {key: value for each in fields.get("details") or () for key, value in each.items()}
    named = {"type": fields.get("status"), "code": details.get("reason") or fields.get("code")}
    named["code"] = named["code"] if isinstance(named["code"], str) else None
    if _CONTENT_FILTERS.search((named["code"] or "").upper()):
        return blocked(None, f"{named['code']}: {fields.get('message')}")
    if named["code"] == "quota_exceeded":
        return StopRunError(f"the quota is spent: {fields.get('message')}")
    if delay := details.get("retryDelay"):
        headers = {"retry-after": delay.removesuffix("s")}
    error = failure(status, {"error": named | {"message": fields.get("message")}}, headers)
    if status == 429 and any("PerDay" in each.get("quotaId", "") for each in details.get("violations", ())):
        return StopRunError(f"the day's quota is spent. {error}")
    return error


def failure_of_job(status: JsonBody) -> CallError:
    """Return the error of a failed job, whose code may be a number, a name, or a URI that ends in a name."""
    code = status.get("code", 0)
    if isinstance(code, str):
        code = re.split(r"[/#]", code)[-1].lower()
    return google_failure(
        _HTTP_STATUSES.get(code) or _NAMED_STATUSES.get(code, 200), {"error": status | {"code": code}}
    )


def candidate_of(response: JsonBody, usage: Usage | None) -> tuple[str, list[JsonBody]]:
    """Return the finish reason and the parts of the first candidate.

    Raises a `CallError` if the response, despite its status of 200, was blocked or refused.
    """
    if reason := (response.get("promptFeedback") or {}).get("blockReason"):
        raise blocked(usage, reason)
    candidate = (response.get("candidates") or [{}])[0]
    reason = candidate.get("finishReason") or "none"
    if _CONTENT_FILTERS.search(reason):
        raise blocked(usage, reason)
    if reason == "PUP_LIMITED_DISABLED":
        raise no_answer(reason, usage, StopRunError)
    if reason == "MISSING_THOUGHT_SIGNATURE":
        raise no_answer(reason, usage, InvalidError)
    return reason, (candidate.get("content") or {}).get("parts") or []


def no_answer(reason: str, usage: Usage | None, kind: type[CallError] = BrokenOffError) -> CallError:
    """Return an error of this kind for a response that holds no answer, with what the call used."""
    error = kind(f"the response holds no answer (finish reason: {reason})")
    error.usage = usage
    return error


def usage_of(response: JsonBody) -> Usage | None:
    """Return a response's usage, or None if it has no counts. Thoughts are counted separately, but billed as output."""
    if not count_at(counts := response.get("usageMetadata") or {}, "promptTokenCount"):
        return None
    thoughts = count_at(counts, "thoughtsTokenCount")
    by_modality = {each.get("modality"): each.get("tokenCount") for each in counts.get("candidatesTokensDetails") or ()}
    return Usage(
        input_tokens=count_at(counts, "promptTokenCount") + count_at(counts, "toolUsePromptTokenCount"),
        output_tokens=count_at(counts, "candidatesTokenCount") + thoughts,
        cached_tokens=count_at(counts, "cachedContentTokenCount"),
        reasoning_tokens=thoughts,
        output_image_tokens=count_at(by_modality, "IMAGE"),
        service_tier=str(counts.get("serviceTier") or "").lower().removeprefix("service_tier_") or None,
    )
