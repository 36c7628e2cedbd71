"""Turns whatever an HTTP API sends in place of an answer into a `CallError`, even if the status is 200."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from types import ModuleType
from typing import Any, Self

from ..core import CallError, InvalidError, StopRunError, TransientError, UnsupportedError, Usage
from ..core.errors import BlockedError
from ..core.secrets import scrub_message

JsonBody = dict[str, Any]

_NO_CREDIT = re.compile(
    r"insufficient_quota|credit.balance|(spend|usage)_limit_(exceeded|reached)|billing_"
    r"|spending cap|credits are depleted|accountoverdue|setlimitexceeded|specified (\w+ )?api usage limits"
)
_OVERFLOW = re.compile(
    r"context_length_exceeded|exceed_context_size|prompt is too long|maximum context length|context window"
    r"|exceed context limit|maximum model length|input token count.*exceeds"
    r"|(maximum|model's) (prompt|sequence|input) length|context.(length|size|limit).{0,20}(exceeded|overflow)"
    r"|(exceed\w*|greater than|longer than|overflow\w*) .{0,40}context|context overflow|model token limit"
    r"|(input|prompt|messages?)( is| are| was)? too long|reduce the length of the|too large for model"
    r"|`inputs`.{0,60}(must be|must have less)|prompt token count.*exceeds|range of input length"
    r"|prompt exceeds max|max_(model|seq|total)_(len|tokens)|prompt contains \d+ tokens"
    r"|input (tokens|length).{0,30} exceeds? the|context the overflows|max_tokens must be at least 1, got (-|0)"
    r"|too many tokens.{0,60}(prompt|input)"
)
_UNRELATED_CONTEXT = re.compile(r"context (cancell?ed|deadline)|(images?|videos?|files?) (per|in (one|a|the)) context")
"""Uses of "context" that mean no overflow: Go's word for a request's lifetime, and a server's limit on attachments."""
_BLOCKED = re.compile(
    r"invalid_prompt|content_policy|content_filter|content filtering|_policy\b|moderation"
    r"|sensitivecontent|prohibited.(content|use)|responsible ai|usage guidelines|safety (filter|violation)"
)
_AFFECTS_EVERY_CALL = re.compile(
    r"invalid_api_key|authentication_error|permission_error|model_not_found|not_found_error"
    r"|(unsupported|unknown)_(parameter|value)|API_KEY_INVALID"
)
_CERTAIN_OVERFLOW = re.compile(
    r"context_length_exceeded|exceed_context_size|exceeds the (available )?context|maximum context length is"
    r"|context size has been exceeded|longer than the (maximum model|model's context) length|prompt too long"
)
"""The few wordings of an overflow that are trusted at a status of 500 or more. An outage's message may say anything."""
_BROKEN_CALL = re.compile(
    r"error parsing tool call|tool call parsing failed|failed to parse (tool call|json: |input at pos)"
    r"|xml syntax error on line|tool_use_failed"
)
_MAYBE_BILLED_STATUSES = (200, 408, 499, 502, 504, 520, 524)
"""The statuses that may arrive after the model has already done the work."""
_BAD_IMAGE = re.compile(r"invalid_image|invalid_base64_image|image_too_large|image_parse_error")
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)


class ContextOverflowError(InvalidError):
    """The conversation no longer fits the context window. For an agent this ends the episode, and is not a failure."""


class FirstPromptTooLongError(UnsupportedError):
    """An episode's first prompt does not fit the model's context, so the model never got to play."""

    reason_code = "context_overflow"


class PromptCutError(InvalidError):
    """The server truncated the prompt without saying so. It would truncate others too, so the run stops."""

    reason_code = "prompt_cut"


class BrokenCallError(InvalidError):
    """The server could not parse the tool call that its model wrote. That costs the model a step."""


class SetupError(StopRunError):
    """A setting does not suit the model or its server."""

    stop_code = "setup"


class BrokenOffError(TransientError):
    """The call failed midway. The provider may have finished it, and billed it."""

    maybe_billed = True


class CallTimeoutError(BrokenOffError):
    """No answer came in time."""

    @classmethod
    def after(cls, seconds: float) -> Self:
        """Return the error for a call that used up its whole timeout."""
        return cls(f"no answer within {seconds:g} s")


class RejectedError(StopRunError):
    """A request was refused for an unknown reason. If others were accepted before, only this episode is invalid."""


class NotFoundError(StopRunError):
    """The service itself, and not a proxy in front of it, says that the resource does not exist."""


@contextmanager
def translate_errors(sdk: ModuleType) -> Iterator[None]:
    """Turn an SDK's exceptions, and a response that lacks a promised field, into `CallError`s."""
    import httpx2

    with translate_http_errors():
        try:
            yield
        except sdk.APIStatusError as error:
            raise failure(error.status_code, error.body, error.response.headers) from None
        except sdk.APIConnectionError as error:
            if isinstance(error.__cause__, httpx2.RequestError | CallError):
                raise error.__cause__ from None
            raise BrokenOffError(f"the connection failed: {error.__cause__ or error}") from None


@contextmanager
def translate_http_errors() -> Iterator[None]:
    """Turn the HTTP library's exceptions, and those from reading a malformed response, into `CallError`s."""
    import httpx2

    try:
        yield
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        raise TransientError(f"the connection failed: {error}", turned_away=True) from None
    except httpx2.TimeoutException:
        raise CallTimeoutError("the call timed out") from None
    except httpx2.RequestError as error:
        raise BrokenOffError(f"the connection failed: {error.__cause__ or error}") from None
    except (LookupError, TypeError, AttributeError, AssertionError, ValueError, RuntimeError) as error:
        raise BrokenOffError(f"the response is not a whole answer ({type(error).__name__}: {error})") from None


def parse_body(content: bytes, *, unless: str | None = None) -> JsonBody:
    """Return the JSON object in a response with status 200.

    Raises a `CallError` if the body is not a JSON object. It also raises one if the object holds an error, except when
    it also has the key `unless`.
    """
    try:
        # Replace text that cannot be encoded and numbers that are not finite. They could not be stored or sent back.
        body = _DECODER.decode(content.decode("utf-8-sig", "surrogatepass"))
        if b"\\ud" in content or b"\\uD" in content:
            body = json.loads(json.dumps(body, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        opening = scrub_message(content.decode(errors="replace"))[:80]
        raise BrokenOffError(f"HTTP 200 with a body that is not JSON: {opening}") from None
    if not isinstance(body, dict):
        raise BrokenOffError("HTTP 200 with a body that is not a JSON object")
    if body.get("error") and unless not in body:
        raise failure(200, body)
    return body


def failure(status: int, body: object, headers: Mapping[str, str] | None = None) -> CallError:
    """Return the error for a failed response. Its type says whether to retry, end the episode or stop the run."""
    error = body.get("error") or body if isinstance(body, dict) else body
    fields: JsonBody = error if isinstance(error, dict) else {"message": error}
    details = fields.get("details")
    codes = [fields.get("type"), fields.get("code"), details.get("error_code") if isinstance(details, dict) else None]
    named = ", ".join(dict.fromkeys(str(code) for code in codes if code))
    message = f"HTTP {status}{named and f' ({named})'}: {fields.get('message') or fields.get('detail') or 'no message'}"
    text = message.lower()
    if status == 200 and isinstance(fields.get("code"), int):
        status = fields["code"]  # A gateway passes on the status that it received.

    if status in (401, 402) or _NO_CREDIT.search(text):
        return StopRunError(message)
    if status == 404 and error is not body:
        return NotFoundError(message)
    if status == 429 or "rate_limit" in named:
        return TransientError(message, wait=_retry_after(headers or {}), rate_limited=True)
    if _AFFECTS_EVERY_CALL.search(named):
        return StopRunError(message)
    if _BROKEN_CALL.search(text) and (status in (200, 500) or "tool_use_failed" in named):
        return BrokenCallError(message)
    if (_OVERFLOW if status < 500 else _CERTAIN_OVERFLOW).search(_UNRELATED_CONTEXT.sub("", text)):
        return ContextOverflowError(message)
    if status < 500 and _BLOCKED.search(text):
        return BlockedError(f"blocked by the provider: {message}")
    if status in (403, 404, 405):
        return StopRunError(message)
    if status == 413 or _BAD_IMAGE.search(named):
        return InvalidError(message)
    if status in _MAYBE_BILLED_STATUSES:
        return BrokenOffError(message, wait=_retry_after(headers or {}))
    if status in (409, 425) or status >= 500:
        return TransientError(message, wait=_retry_after(headers or {}), turned_away=status in (503, 529))
    return RejectedError(message)


def failure_in(response: Any) -> CallError:
    """Return the error for a failed response of the HTTP library, whose body may be JSON or text."""
    try:
        body = response.json()
    except ValueError:
        body = response.text.strip()
    return failure(response.status_code, body, response.headers)


def blocked(usage: Usage | None, reason: str | None = None) -> BlockedError:
    """Return the error for a call that the provider's content filter blocked, with what the call used."""
    error = BlockedError(f"blocked by the provider's content filter{f' ({reason})' if reason else ''}")
    error.usage = usage
    return error


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if name not in headers:
            continue
        try:
            seconds = float(headers[name]) * unit
        except ValueError:
            try:
                when = parsedate_to_datetime(headers[name])
            except ValueError:
                continue
            seconds = (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
        if math.isfinite(seconds):
            return max(seconds, 0.0)
    return None
