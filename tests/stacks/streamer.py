"""An HTTP service that joins the events of the backend's stream into one answer.

MANNER is what it does when the stream breaks: `report` it, `swallow` it, or `append` a second try.
With `first` it leaves after one event, and with `raw` it swallows the break and keeps the bytes.
"""

import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

MANNER = os.environ["MANNER"]
client = httpx.Client(base_url=os.environ["API"], timeout=1)


def read_stream(method: str, path: str, words: list[str]) -> bool:
    try:
        with client.stream(method, path) as response:
            if MANNER == "raw":
                words.extend(response.iter_text())
                return True
            for line in response.iter_lines():
                if line.startswith("data: "):
                    words.append(line.removeprefix("data: ").strip() + " ")
                if words and MANNER == "first":
                    break
            return response.is_success
    except httpx.HTTPError:
        return bool(words) and MANNER in ("swallow", "raw")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"] or 0))
        words: list[str] = []
        worked = read_stream(self.command, self.path, words)
        if not worked and MANNER == "append":
            worked = read_stream(self.command, self.path, words)
        self.send_response(200 if worked else 502)
        self.end_headers()
        self.wfile.write("".join(words).encode() if worked else b"the stream broke")

    do_POST = do_GET


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
