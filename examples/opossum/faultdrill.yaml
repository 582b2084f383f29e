# opossum, with a ratio breaker outside the retries.
stack:
  command: node server.mjs
  protocol: mcp-stdio
  env: {CRM_URL: "{{backend}}"}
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
  breaker: {ratio: 0.5, min_calls: 4, window: 30s, open_for: 2s, probes: 1, closes_after: 1, counts: calls, scope: backend}
