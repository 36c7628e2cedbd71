"""The three video services. Each reads an order, names its job, and reports on it.

A job's `Answer` has a `video`, or a `stop` of `failed`, `blocked` or `empty`. With none, the job is still running.
"""

import base64
import json

from .wire import Asked, from_data_url, only_keys, require


def _encoded(data):
    return base64.b64encode(data).decode()


class Omni:
    @staticmethod
    def read(body, path):
        from google.genai import interactions

        request = interactions.CreateModelInteraction.model_validate(body)
        require(set(body) <= set(type(request).model_fields), f"unknown fields: {set(body)}")
        shape = body["response_format"]
        only_keys(shape, interactions.VideoResponseFormatParam)
        require(body["background"] and body["store"], "only a stored background interaction can be polled")
        require(shape["duration"] in [f"{n}s" for n in range(3, 11)], "a clip lasts 3 to 10 s")
        require(shape["aspect_ratio"] in ("16:9", "9:16"), "aspect_ratio")
        require(body["generation_config"]["video_config"] == {"task": "image_to_video"}, "task")
        given = body["input"]
        image, text = given[0]["content"] if given[0]["type"] == "user_input" else given
        require("<FIRST_FRAME>" not in text["text"], "that tag is deprecated")
        require(shape["resolution"] in ("360p", "720p") or shape.get("delivery") == "uri", "too large to send inline")
        return Asked("omni", body, texts=[text["text"]], images=[base64.b64decode(image["data"], validate=True)])

    @staticmethod
    def accept(job, path):
        return {"id": job, "status": "queued"}

    @staticmethod
    def report(job, asked, answer, address):
        from google.genai import interactions

        found = {"id": job, "model": f"{asked.body['model']}-served", "status": "in_progress"}
        if answer and answer.stop in ("failed", "blocked"):
            code = "api_error" if answer.stop == "failed" else "content_blocked"
            found |= {"status": "failed", "errors": [{"code": code, "message": "The video could not be made."}]}
        elif answer:
            made = {"data": _encoded(answer.video)} if answer.video else None
            if asked.body["response_format"].get("delivery") == "uri":
                made = {"uri": f"https://files.invalid/v1beta/files/{job}"}
            content = (
                [{"type": "video", "mime_type": "video/mp4", **made}] if made else [{"type": "text", "text": "No"}]
            )
            tokens = 17_000 if made else 0
            usage = {"total_input_tokens": 1000, "total_output_tokens": tokens, "total_thought_tokens": 100}
            usage["output_tokens_by_modality"] = [{"modality": "video", "tokens": tokens}]
            found |= {"status": "completed", "steps": [{"type": "model_output", "content": content}], "usage": usage}
        interactions.Interaction.model_validate(found)
        return found


class Veo:
    @staticmethod
    def read(body, path):
        require(path.startswith("/v1/projects/our-lab/locations/us-central1/publishers/google/models/veo-"), path)
        (instance,), options = body["instances"], body["parameters"]
        require(options["durationSeconds"] in (4, 6, 8), "a clip lasts 4, 6 or 8 s")
        require(options["aspectRatio"] in ("16:9", "9:16"), "aspectRatio")
        require(options.get("enhancePrompt") is not False, "Veo 3 prompt enhancement cannot be disabled")
        require(instance["image"]["mimeType"] in ("image/png", "image/jpeg"), "mimeType")
        image = base64.urlsafe_b64decode(instance["image"]["bytesBase64Encoded"])
        return Asked("veo", body, texts=[instance["prompt"]], images=[image])

    @staticmethod
    def accept(job, path):
        return {"name": f"{path.removeprefix('/v1/').partition(':')[0]}/operations/{job}"}

    @staticmethod
    def report(job, asked, answer, address):
        from google.genai import types

        found = {"name": job} | ({"done": True, "response": {"raiMediaFilteredCount": 0}} if answer else {})
        if answer and answer.stop == "failed":
            found = {"name": job, "done": True, "error": {"code": 13, "message": "Internal error"}}
        elif answer and answer.stop == "blocked":
            found["response"] = {"raiMediaFilteredCount": 1, "raiMediaFilteredReasons": ["Support code 1"]}
        elif answer and answer.video:
            found["response"]["videos"] = [{"bytesBase64Encoded": _encoded(answer.video), "mimeType": "video/mp4"}]
        types.GenerateVideosOperation.from_api_response(json.loads(json.dumps(found)), is_vertex_ai=True)
        return found


class Seedance:
    OPTIONS = {"duration", "ratio", "resolution", "seed", "camera_fixed", "watermark", "generate_audio"}

    @staticmethod
    def read(body, path):
        require(set(body) <= {"model", "content", *Seedance.OPTIONS}, f"unknown fields: {set(body)}")
        require(body["duration"] in range(4, 31), "a clip lasts 4 to 30 s")
        require(body["generate_audio"] is False, "the audio failed moderation")
        text, image = body["content"]
        require(image["role"] == "first_frame", "the image has no role")
        return Asked("seedance", body, texts=[text["text"]], images=[from_data_url(image["image_url"]["url"])])

    @staticmethod
    def accept(job, path):
        return {"id": job}

    @staticmethod
    def report(job, asked, answer, address):
        found = {"id": job, "model": f"{asked.body['model']}-served", "status": "running", "error": None}
        if answer and answer.stop in ("failed", "blocked"):
            code = "InternalServiceError" if answer.stop == "failed" else "OutputVideoSensitiveContentDetected"
            return found | {"status": "failed", "error": {"code": code, "message": "The request failed."}}
        if answer and answer.stop == "expired":
            return found | {"status": "expired"}
        if answer:
            content = {"video_url": f"{address}/signed/{job}"} if answer.video else {}
            found |= {"status": "succeeded", "content": content, "usage": {"completion_tokens": 86_400}}
            found |= {"revised_prompt": f"Cinematic. {asked.last_text}"}
        return found
