"""Gemini's generate_content, with thought signatures that must come back exactly as they were sent."""

import base64
import json

from .wire import Asked, as_text, fingerprint, require


def read_content(model, body, issued):
    from google.genai import types

    require(set(body) <= {"contents", "systemInstruction", "tools", "generationConfig"}, f"unknown fields: {set(body)}")
    config = dict(body.get("generationConfig", {}))
    shape = types.ImageConfig.model_validate(config.pop("imageConfig", {}))
    require(f'"{shape.aspect_ratio or "1:1"}"' in types.ImageConfig.model_fields["aspect_ratio"].description, "ratio")
    types.GenerationConfig.model_validate(config)
    for tool in body.get("tools", ()):
        types.Tool.model_validate(tool)
    system = "".join(part["text"] for part in body.get("systemInstruction", {"parts": []})["parts"])
    asked, calls = Asked("content", body | {"model": model}, system, form=config.get("responseJsonSchema")), []
    require(not asked.form or config["responseMimeType"] == "application/json", "a schema needs its MIME type")
    for position, content in enumerate(body["contents"]):
        types.Content.model_validate_json(json.dumps(content))
        parts = content["parts"]
        require(parts and content["role"] == ("user", "model")[position % 2], "roles must alternate, and have parts")
        if content["role"] == "model":
            calls = [part["functionCall"] for part in parts if "functionCall" in part]
            require(not calls or parts in issued.values(), "a function call is missing its thought signature")
            continue
        results = [part["functionResponse"] for part in parts if "functionResponse" in part]
        pairs = [[(each["name"], each.get("id")) for each in side] for side in (calls, results)]
        require(pairs[0] == pairs[1], "each function call needs its response")
        require(not results or len(results) == len(parts), "only function responses may be in a turn that has one")
        parts = [*parts, *(part for result in results for part in result.get("parts", ()))]
        asked.texts += [result["response"]["output"] for result in results]
        asked.texts += [part["text"] for part in parts if "text" in part]
        asked.images += [base64.b64decode(part["inlineData"]["data"]) for part in parts if "inlineData" in part]
    return asked


def write_content(asked, answer, issued):
    from google.genai import types

    tag = fingerprint(asked.body["contents"], len(issued))
    parts = [{"text": "Let me think.", "thought": True}, *([{"text": answer.text}] if answer.text else [])]
    for n, (name, arguments) in enumerate(answer.calls):
        given = json.loads(as_text(arguments)) if isinstance(arguments, dict) else {}
        parts.append({"functionCall": {"id": f"call_{n}", "name": name, "args": given}})
    usage = {"promptTokenCount": 1000, "cachedContentTokenCount": 600, "candidatesTokenCount": 20}
    if answer.image:
        sketch = {"inlineData": {"mimeType": "image/png", "data": "AAAA"}, "thought": True}
        parts += [{"inlineData": {"mimeType": "image/png", "data": base64.b64encode(answer.image).decode()}}, sketch]
        details = [{"modality": "IMAGE", "tokenCount": 1120}]
        usage = {"promptTokenCount": 1000, "candidatesTokenCount": 1140, "candidatesTokensDetails": details}
    # Its + and / are written otherwise by anything that decodes it and encodes it anew.
    parts[-1]["thoughtSignature"] = base64.b64encode(b"\xfb\xff\xfe" + tag.encode()).decode()
    issued[tag] = parts
    reason = {None: "STOP", "length": "MAX_TOKENS"}.get(answer.stop, answer.stop)
    response = {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": reason}],
        "usageMetadata": usage | {"thoughtsTokenCount": 30},
        "modelVersion": f"{asked.body['model']}-served",
    }
    types.GenerateContentResponse.model_validate_json(json.dumps(response))
    return response
