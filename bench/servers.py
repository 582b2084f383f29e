"""Command lines for faultdrill and its peers. Each answers GET /invoices/{id} and records it."""

import json
import subprocess
from pathlib import Path

from harness import FAULTDRILL, ROOT, Command, saved

INVOICE = {"id": "42", "total": 120}
INVOICE_ROUTE = {"match": "GET /invoices/{id}",
                 "respond": {"json": {"id": "{{path.id}}", "total": 120}}}


def faultdrill(folder: Path, port: int, *routes: object) -> Command:
    file = saved(folder / "routes.json", json.dumps({"routes": [INVOICE_ROUTE, *routes]}))
    return [FAULTDRILL, "serve", file, "--port", str(port), "--out", folder / "out"]


def nginx_with(folder: Path, http: str) -> Command:
    saved(folder / "nginx.conf", f"""
        daemon off; master_process off; pid nginx.pid;
        events {{ worker_connections 20000; }}
        http {{
          client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;
          uwsgi_temp_path t; scgi_temp_path t;
          keepalive_requests 100000000;
          default_type application/json;
          {http}
        }}""")
    return ["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]


def nginx(folder: Path, port: int, *prefixes: str) -> Command:
    locations = "\n".join(f"location {prefix} {{ return 200 '{json.dumps(INVOICE)}'; }}"
                          for prefix in ("/invoices/", *prefixes))
    return nginx_with(folder, f"""access_log access.log combined buffer=64k;
                                  server {{ listen 127.0.0.1:{port}; {locations} }}""")


def nginx_proxy(folder: Path, port: int, backend_port: int) -> Command:
    return nginx_with(folder, f"""
        access_log off;
        upstream backend {{
          server 127.0.0.1:{backend_port} max_fails=0;
          keepalive 1000; keepalive_requests 100000000;
        }}
        server {{
          listen 127.0.0.1:{port} backlog=4096;
          location / {{
            proxy_pass http://backend; proxy_http_version 1.1; proxy_set_header Connection "";
          }}
        }}""")


def mock_servers() -> Path:
    folder = ROOT / ".tools/peers"
    if not (folder / "node_modules/.bin/mb").exists():
        subprocess.run(["npm", "install", "--silent", "--no-save", "--ignore-scripts", "--prefix",
                        folder, "wiremock@3.13.2", "@mbtest/mountebank@2.9.2"], check=True)
    return folder / "node_modules"


def wiremock(folder: Path, port: int) -> Command:
    (folder / "mappings").mkdir()
    saved(folder / "mappings/invoice.json", json.dumps({
        "request": {"method": "GET", "urlPathPattern": "/invoices/.*"},
        "response": {"jsonBody": INVOICE}}))
    return ["java", "-jar", mock_servers() / "wiremock/build/wiremock-standalone-3.13.2.jar",
            "--bind-address", "127.0.0.1", "--port", str(port), "--root-dir", folder]


def mountebank(folder: Path, port: int, admin_port: int) -> Command:
    imposter = {"port": port, "host": "127.0.0.1", "protocol": "http", "recordRequests": True,
                "stubs": [{"predicates": [{"startsWith": {"path": "/invoices/"}}],
                           "responses": [{"is": {"headers": {"Connection": "keep-alive"},
                                                 "body": INVOICE}}]}]}
    file = saved(folder / "imposters.json", json.dumps({"imposters": [imposter]}))
    return [mock_servers() / ".bin/mb", "--host", "127.0.0.1", "--port", str(admin_port),
            "--configfile", file, "--nologfile", "--loglevel", "error", "--pidfile", folder / "pid"]
