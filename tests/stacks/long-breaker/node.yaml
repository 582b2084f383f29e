# The cockatiel example with a breaker that stays open for 15 minutes.
stack:
  command: node ../../../examples/cockatiel/server.mjs
  protocol: mcp-stdio
  env: {CRM_URL: "{{backend}}", OPEN_FOR_S: "900"}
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
  breaker: {opens_after: 5, open_for: 15m, probes: 1, closes_after: 1, counts: attempts, scope: backend}
