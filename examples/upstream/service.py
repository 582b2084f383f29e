"""A stand-in for your sandbox: an invoice service that keeps each send as a row in SQLite."""

import argparse
import json
import sqlite3
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("database")
parser.add_argument("--port", type=int, default=0)
parser.add_argument("--ignore-keys", action="store_true", help="do not deduplicate")
options = parser.parse_args()

lock = threading.Lock()
database = sqlite3.connect(options.database, check_same_thread=False)
database.execute("PRAGMA synchronous = OFF")
database.execute(
    "CREATE TABLE IF NOT EXISTS sends (id INTEGER PRIMARY KEY, invoice, recipient, key UNIQUE)"
)


def record_send(invoice: str, recipient: str, key: str | None) -> object:
    """Gives the id of the row, which is an earlier one if the key has been seen."""
    with lock, database:
        earlier = database.execute("SELECT id FROM sends WHERE key = ?", (key,)).fetchone()
        if earlier:
            return earlier[0]
        insert = "INSERT INTO sends (invoice, recipient, key) VALUES (?, ?, ?)"
        return database.execute(insert, (invoice, recipient, key)).lastrowid


def find_send(invoice: str) -> object:
    with lock:
        query = "SELECT max(id) FROM sends WHERE invoice = ?"
        return database.execute(query, (invoice,)).fetchone()[0]


class Invoices(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        match self.path.split("/"):
            case ["", "invoices", invoice]:
                self.answer(200, {"id": invoice, "total": 120})
            case ["", "invoices", invoice, "sends"] if row := find_send(invoice):
                self.answer(200, {"id": row, "invoice": invoice})
            case _:
                self.answer(404, {"error": "not found"})

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        key = None if options.ignore_keys else self.headers["Idempotency-Key"]
        match self.path.split("/"), body:
            case ["", "invoices", invoice, "sends"], {"to": str(recipient)}:
                self.answer(201, {"id": record_send(invoice, recipient, key), "invoice": invoice})
            case _:
                self.answer(422, {"error": "a send needs an invoice and a recipient"})

    def answer(self, status: int, value: object) -> None:
        body = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 1024  # Scenarios run side by side.


if __name__ == "__main__":
    server = Server(("127.0.0.1", options.port), Invoices)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
