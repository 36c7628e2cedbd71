"""Messages, with thinking blocks that are bound to all that came before them."""

import base64
import itertools
import json

from .wire import Asked, fingerprint, only_keys, require


def read_messages(body, issued):
    from anthropic.types.message_create_params import MessageCreateParamsBase

    only_keys(body, MessageCreateParamsBase)
    require("max_tokens" in body, "max_tokens is required")
    require(body["max_tokens"] <= 21_333 or body.get("stream"), "streaming is required for long requests")
    require(body.get("thinking") != {"type": "disabled"} or "5-5" not in body["model"], "thinking cannot be disabled")
    require(body.get("tool_choice", {"type": "auto"})["type"] == "auto", "a forced tool_choice is not supported")
    require(all(tool["input_schema"]["type"] == "object" for tool in body.get("tools", ())), "bad input_schema")
    asked, calls, signatures = Asked("messages", body, body.get("system", "")), [], _signatures(body)
    if described := body.get("output_config", {}).get("format"):
        asked.form = described["schema"]
        require(set(described) == {"type", "schema"} and asked.form["additionalProperties"] is False, "bad format")
        require('"maxLength"' not in json.dumps(asked.form), "maxLength is not supported")
    for position, message in enumerate(body["messages"]):
        require(message["role"] == ("user", "assistant")[position % 2], "roles must alternate")
        require(message["content"], "content must not be empty")
        blocks = _blocks(message["content"])
        if message["role"] == "assistant":
            calls = [block["id"] for block in blocks if block["type"] == "tool_use"]
            require(not calls or blocks[0]["type"] == "thinking", "thinking must be sent back")
            for block in blocks:
                is_bound = block["type"] != "thinking" or block["signature"] == signatures[position]
                require(is_bound, "a thinking block is bound to a different conversation")
            continue
        require([block.get("tool_use_id") for block in blocks[: len(calls)]] == calls, "results must come first")
        require(all(block["type"] != "tool_result" for block in blocks[len(calls) :]), "a result answers no call")
        for block in blocks:
            for part in _blocks(block["content"]) if block["type"] == "tool_result" else [block]:
                if part["type"] == "image":
                    asked.images.append(base64.b64decode(part["source"]["data"], validate=True))
                else:
                    require(part["text"].strip(), "text must not be empty")
                    asked.texts.append(part["text"])
    require(len(body["messages"]) % 2 == 1, "prefill is not supported")
    require(len(asked.images) <= 100, "too many images")
    return asked


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _signatures(body):
    """For each position, a hash of everything before it."""
    return list(
        itertools.accumulate(body["messages"], fingerprint, initial=fingerprint(body.get("system"), body.get("tools")))
    )


def write_messages(asked, answer, issued):
    from anthropic.types import Message

    tag = _signatures(asked.body)[-1]
    content = [{"type": "thinking", "thinking": "", "signature": tag}, {"type": "redacted_thinking", "data": tag}]
    content += [{"type": "text", "text": answer.text}] if answer.text else []
    for n, (name, arguments) in enumerate(answer.calls):
        given = arguments if isinstance(arguments, dict) else {}
        content.append({"type": "tool_use", "id": f"toolu_{tag}_{n}", "name": name, "input": given})
    cached = {"input_tokens": 300, "cache_read_input_tokens": 600, "cache_creation_input_tokens": 100}
    usage = cached if "cache_control" in asked.body else {"input_tokens": 1000, "cache_read_input_tokens": None}
    stop = {"length": "max_tokens", "refusal": "refusal", None: "tool_use" if answer.calls else "end_turn"}[answer.stop]
    message = {"id": f"msg_{tag}", "type": "message", "role": "assistant", "model": f"{asked.body['model']}-served"}
    message |= {"content": content, "stop_reason": stop, "usage": usage | {"output_tokens": 50}}
    Message.model_validate(message)
    return message


def as_events(message):
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        is_call = block["type"] == "tool_use"
        yield {
            "type": "content_block_start",
            "index": index,
            "content_block": block | ({"input": {}} if is_call else {}),
        }
        if is_call:
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": {"output_tokens": 50}}
    yield {"type": "message_stop"}


def as_stream(events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()
