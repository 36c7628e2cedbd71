"""A Chat Completions server that plays the peers' task: python mock.py CALLS LATENCY

It asks for a page at each call but the last. It prints its port, and answers a GET with what it has been sent.
"""

import asyncio
import json
import sys
from collections import Counter

CALLS, LATENCY = int(sys.argv[1]), float(sys.argv[2])
seen = Counter[str]()


def completion(request: dict, images: int) -> dict:
    turn = 1 + sum(message["role"] == "assistant" for message in request["messages"])
    seen.update(calls=1, images=images)
    call = {"name": "look", "arguments": json.dumps({"page": turn})}
    if turn >= CALLS:
        can_finish = any(tool["function"]["name"] == "finish" for tool in request.get("tools", ()))
        call = {"name": "finish", "arguments": '{"answer": "done"}'} if can_finish else None
    message = {"role": "assistant", "content": "I will read on." if call else "done"}
    if call:
        message["tool_calls"] = [{"id": f"call_{turn}", "type": "function", "function": call}]
    return {
        "id": "completion",
        "object": "chat.completion",
        "created": 0,
        "model": "mock",
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if call else "stop"}],
        "usage": {"prompt_tokens": 200 * turn, "completion_tokens": 20, "total_tokens": 200 * turn + 20},
    }


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        while head := (await reader.readuntil(b"\r\n\r\n")).lower():
            answer = seen
            if head.startswith(b"post"):
                body = await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
                due = asyncio.get_running_loop().time() + LATENCY
                answer = completion(json.loads(body), body.count(b"data:image/"))
                await asyncio.sleep(due - asyncio.get_running_loop().time())
            text = json.dumps(answer).encode()
            writer.write(b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n")
            writer.write(b"content-length: %d\r\n\r\n%s" % (len(text), text))
    except (asyncio.IncompleteReadError, ConnectionError):
        writer.close()


async def main() -> None:
    server = await asyncio.start_server(serve, "127.0.0.1", 0, limit=1 << 26, backlog=1024)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


asyncio.run(main())
