# The official SDK v2 (revision 2026-07-28) over Streamable HTTP.
stack:
  command: node http.mjs
  protocol: mcp-http
  url: http://127.0.0.1:{{port}}/mcp
  env: {CRM_URL: "{{backend}}", PORT: "{{port}}"}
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
