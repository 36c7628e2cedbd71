"""Generates and scores reasoning-gym's questions for its parent, one JSON line at a time.

It runs as a script in a sandbox, because many of the scorers evaluate a model's answer as Python. Each request is
served in a fork, so that no question depends on an earlier one and no answer can change how another is scored.
"""

import base64
import json
import os
import pickle
import random
import resource
import signal
import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any

_MEMORY_BYTES = 6_000_000_000


@cache
def _dataset(name: str, config: str) -> Any:
    import reasoning_gym

    return reasoning_gym.create_dataset(name, **json.loads(config))


def _generate(dataset: Any, index: int) -> dict[str, Any]:
    from reasoning_gym.utils import SYSTEM_PROMPTS

    random.seed(index)
    entry = dataset[index]
    return {
        "system": SYSTEM_PROMPTS["default"],
        "question": entry["question"],
        "answer": None if entry["answer"] is None else str(entry["answer"]),
        "entry": base64.b64encode(pickle.dumps(entry)).decode(),
    }


def _score(dataset: Any, entry: str, reply: str) -> dict[str, Any]:
    from reasoning_gym.utils import extract_answer

    try:
        return {"score": float(dataset.score_answer(extract_answer(reply), pickle.loads(base64.b64decode(entry))))}
    except (Exception, SystemExit):  # The makers' own script also gives 0 to an answer that its scorer cannot read.
        return {"score": 0.0}


def _in_a_fork(work: Callable[[], dict[str, Any]], seconds: int, private: int) -> dict[str, Any]:
    read, write = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.close(0)
            os.close(private)
            signal.alarm(seconds)
            with os.fdopen(write, "w") as pipe:
                pipe.write(json.dumps(_caught(work)))
        finally:
            os._exit(0)
    os.close(write)
    with os.fdopen(read) as pipe:
        written = pipe.read()
    os.waitpid(child, 0)
    return json.loads(written) if written else {"error": f"it took more than {seconds} s, or too much memory"}


def _caught(work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    try:
        return work()
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


def _answer(request: dict[str, Any], private: int) -> dict[str, Any]:
    dataset = _dataset(request["name"], json.dumps(request["config"]))
    if "reply" in request:
        return _in_a_fork(partial(_score, dataset, request["entry"], request["reply"]), request["seconds"], private)
    return _in_a_fork(partial(_generate, dataset, request["index"]), request["seconds"], private)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    with os.fdopen(os.dup(1), "w") as answers:
        os.dup2(2, 1)  # Some generators print.
        for line in sys.stdin:
            print(json.dumps(_caught(partial(_answer, json.loads(line), answers.fileno()))), file=answers, flush=True)
