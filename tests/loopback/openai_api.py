"""Responses, Chat Completions and image edits."""

import base64
import itertools
import json

from dualexam.core.actions import parse_arguments

from .wire import Asked, as_text, fingerprint, from_data_url, only_keys, require, strict


def read_responses(body, issued):
    from openai.types.responses.response_create_params import ResponseCreateParamsBase

    only_keys(body, ResponseCreateParamsBase)
    require(body.get("store") is False, "this server keeps nothing")
    require(body["model"] != "gpt-6-astra" or body.get("temperature", 1) == 1, "temperature is not supported")
    for tool in body.get("tools", ()):
        require({"type", "name", "parameters", "strict"} <= set(tool), "a tool is flat, and says whether it is strict")
    asked, unanswered, previous = Asked("responses", body, body.get("instructions", "")), [], {}
    if described := body.get("text", {}).get("format"):
        require(described["type"] == "json_schema", "unknown format")
        asked.form = strict(described)
    for item in body["input"]:
        if "id" in item:
            require(issued.get(item["id"]) == item, "an output item was changed")
            follows_its_reasoning = previous.get("id", "").split("_")[1:2] == item["id"].split("_")[1:2]
            require(item["type"] == "reasoning" or follows_its_reasoning, "an item came without its reasoning")
            unanswered += [item["call_id"]] if item["type"] == "function_call" else []
        elif item.get("type") == "function_call_output":
            require(item["call_id"] in unanswered, "no call has this call_id")
            unanswered.remove(item["call_id"])
            _take(asked, item["output"])
        else:
            require(item["role"] == "user" and not unanswered, "no output was found for a function call")
            _take(asked, item["content"])
        previous = item
    require(not unanswered, "no output was found for a function call")
    return asked


def _take(asked, content):
    for part in [{"type": "input_text", "text": content}] if isinstance(content, str) else content:
        if part["type"] == "input_image":
            require("detail" in part, "an image needs a detail")
            asked.images.append(from_data_url(part["image_url"]))
        elif part["type"] == "image_url" and asked.api == "chat":
            asked.images.append(from_data_url(part["image_url"]["url"]))
        else:
            require(
                part["type"] == ("text" if asked.api == "chat" else "input_text") or part["text"] == content, "part"
            )
            asked.texts.append(part["text"])


def write_responses(asked, answer, issued):
    from openai.types.responses import Response

    tag = fingerprint(asked.body["input"], asked.system)
    output = [{"id": f"rs_{tag}", "type": "reasoning", "summary": [], "encrypted_content": f"sk-{tag}=="}]
    if answer.text:
        part = {"type": "output_text", "text": answer.text, "annotations": []}
        part = {"type": "refusal", "refusal": answer.text} if answer.stop == "refusal" else part
        message = {"type": "message", "role": "assistant", "status": "completed", "phase": "commentary"}
        output.append({"id": f"msg_{tag}", **message, "content": [part]})
    for n, (name, arguments) in enumerate(answer.calls):
        call = {"type": "function_call", "call_id": f"call_{tag}_{n}", "name": name, "arguments": as_text(arguments)}
        output.append({"id": f"fc_{tag}_{n}", **call, "async": False})
    # Half of a surrogate pair cannot be sent as UTF-8, so it may come back as "?".
    issued |= {item["id"]: json.loads(json.dumps(item, ensure_ascii=False).encode(errors="replace")) for item in output}
    response = {
        "id": f"resp_{tag}",
        "object": "response",
        "created_at": 1,
        "model": f"{asked.body['model']}-served",
        "status": "incomplete" if answer.stop == "length" else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if answer.stop == "length" else None,
        "error": None,
        "output": output,
        "parallel_tool_calls": False,
        "tool_choice": "auto",
        "tools": [],
        "usage": {
            "input_tokens": 1000,
            "input_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 100},
            "output_tokens": 50,
            "output_tokens_details": {"reasoning_tokens": 30},
            "total_tokens": 1050,
        },
    }
    Response.model_validate(response)
    return response


def read_chat(body, issued):
    from openai.types.chat.completion_create_params import CompletionCreateParamsBase

    only_keys({name: value for name, value in body.items() if name != "cache_control"}, CompletionCreateParamsBase)
    if "mistral" in body["model"]:
        roles = [message["role"] for message in body["messages"]]
        require(("tool", "user") not in itertools.pairwise(roles), "Unexpected role 'user' after role 'tool'")
    require(not (body["model"] == "gpt-6-astra" and body.get("tools")), "function tools need Responses")
    for tool in body.get("tools", ()):
        require(set(tool) == {"type", "function"}, "a tool is nested under `function`")
    first, *rest = body["messages"]
    system, messages = (first["content"], rest) if first["role"] == "system" else ("", [first, *rest])
    asked, unanswered = Asked("chat", body, system), []
    if described := body.get("response_format"):
        asked.form = strict(described[described["type"]])
    for message in messages:
        if message["role"] == "tool":
            require(isinstance(message["content"], str), "a tool's result is text only")
            require(message["tool_call_id"] in unanswered, "no call has this id")
            unanswered.remove(message["tool_call_id"])
            asked.texts.append(message["content"])
            continue
        require(not unanswered, "every tool call needs its result first")
        if message["role"] == "assistant":
            is_written_by_us = not message.get("tool_calls") and "reasoning_content" not in message
            require(
                is_written_by_us or message.get("reasoning_content") in issued, "reasoning_content must be sent back"
            )
            require(message.get("tool_calls") or message["content"] is not None, "a message needs content")
            for call in message.get("tool_calls", ()):
                require(
                    parse_arguments(call["function"]["arguments"]) is not None, "the history's arguments are not JSON"
                )
            unanswered = [call["id"] for call in message.get("tool_calls", ())]
        else:
            require(message["role"] == "user", "only one system message is allowed")
            _take(asked, message["content"])
    require(not unanswered, "every tool call needs its result")
    return asked


def write_chat(asked, answer, issued):
    from openai.types.chat import ChatCompletion

    tag = fingerprint(asked.body["messages"])
    issued[f"thought {tag}"] = True
    calls = [
        {"id": f"call_{tag}_{n}", "type": "function", "function": {"name": name, "arguments": as_text(arguments)}}
        for n, (name, arguments) in enumerate(answer.calls)
    ]
    message = {"role": "assistant", "reasoning_content": f"thought {tag}", "tool_calls": calls or None, "content": None}
    message["refusal" if answer.stop == "refusal" else "content"] = answer.text or None
    reason = "length" if answer.stop == "length" else "tool_calls" if calls else "stop"
    response = {
        "id": tag,
        "object": "chat.completion",
        "created": 1,
        "model": f"{asked.body['model']}-served",
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050},
    }
    ChatCompletion.model_validate(response)
    return response


def read_edit(parts, issued):
    from openai.types.image_edit_params import ImageEditParamsBase

    files = [(kind, data) for name, kind, data in parts if name in ("image", "image[]")]
    body = {name: data.decode() for name, _, data in parts if name not in ("image", "image[]")}
    only_keys(body, ImageEditParamsBase)
    require(not {"response_format", "input_fidelity"} & set(body), "this model does not take that")
    require(1 <= len(files) <= 16, "an edit takes 1 to 16 images")
    require(all(kind in ("image/png", "image/jpeg", "image/webp") for kind, _ in files), "unsupported mimetype")
    width, height = map(int, body["size"].split("x"))
    require(width % 16 == height % 16 == 0 and 655_360 <= width * height <= 8_294_400, "invalid size")
    return Asked("edit", body, texts=[body["prompt"]], images=[data for _, data in files])


def write_edit(asked, answer, issued):
    from openai.types import ImagesResponse

    usage = {"input_tokens": 1300, "output_tokens": 1000, "total_tokens": 2300}
    usage["input_tokens_details"] = {"image_tokens": 1200, "text_tokens": 100}
    response = {"created": 1, "data": [{"b64_json": base64.b64encode(answer.image).decode()}], "usage": usage}
    ImagesResponse.model_validate(response)
    return response
