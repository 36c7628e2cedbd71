"""The floor: the task's requests through a bare HTTP client, with nothing checked, graded or stored.

python bare.py URL EPISODES CALLS
"""

import base64
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import get_ident

import httpx2
import pages
from work import AT_A_TIME

URL, EPISODES, CALLS = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
LOOK = {"name": "look", "parameters": {"type": "object", "properties": {"page": {"type": "integer"}}}}
TLS = httpx2.create_ssl_context()


@cache
def client_of(thread: int) -> httpx2.Client:
    return httpx2.Client(verify=TLS, timeout=600)


def episode(book: int) -> None:
    messages = [{"role": "system", "content": pages.INSTRUCTION}]
    for page in range(CALLS):
        content = [{"type": "text", "text": pages.text(book, page)}]
        if png := pages.picture(book, page):
            url = f"data:image/png;base64,{base64.b64encode(png).decode()}"
            content.append({"type": "image_url", "image_url": {"url": url}})
        messages.append({"role": "user", "content": content})
        body = {"model": "mock", "messages": messages, "tools": [{"type": "function", "function": LOOK}]}
        response = client_of(get_ident()).post(f"{URL}/chat/completions", json=body)
        messages.append(response.json()["choices"][0]["message"])


with ThreadPoolExecutor(AT_A_TIME) as threads:
    list(threads.map(episode, range(EPISODES)))
