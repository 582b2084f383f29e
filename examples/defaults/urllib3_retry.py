"""A proxy that sends each request on with urllib3's Retry() as it comes."""

import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import urllib3

CRM_URL = os.environ["CRM_URL"]

pool = urllib3.PoolManager(retries=urllib3.Retry())


class Proxy(BaseHTTPRequestHandler):
    def forward(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            response = pool.request(  # type: ignore[no-untyped-call]
                self.command, CRM_URL + self.path, body=body
            )
        except urllib3.exceptions.HTTPError as error:
            self.send_error(502, explain=str(error))
            return
        self.send_response(response.status)
        self.end_headers()
        self.wfile.write(response.data)

    do_GET = do_PUT = do_POST = forward


class Server(ThreadingHTTPServer):
    request_queue_size = 128


if __name__ == "__main__":
    # Waking twice a second, as it does by default, would keep the clock from jumping far.
    Server(("127.0.0.1", int(os.environ["PORT"])), Proxy).serve_forever(poll_interval=3600)
