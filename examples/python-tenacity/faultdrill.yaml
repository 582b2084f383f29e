# Needs Debian's python3-httpx and python3-tenacity.
stack:
  command: /usr/bin/python3 server.py
  protocol: mcp-stdio
  env: {CRM_URL: "{{backend}}", PYTHONPATH: ../lib}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
promises:
  attempts: 3
  deadline: 3s
  retry_on: [429, 500, 502, 503, 504, reset, timeout]
  backoff: {min: 100ms, max: 500ms, growth: 2, jitter: true}
  cancels: true
