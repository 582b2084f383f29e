# Retries under an idempotency key, for all three effects.
stack:
  command: node server.mjs
  protocol: mcp-stdio
  env: {DEFECT: "{{env.DEFECT}}", CRM_URL: "{{backend}}"}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
  update_invoice:
    arguments: {id: "{{token}}", note: paid}
    backend: PUT /invoices/{id}
promises:
  attempts: 4
  deadline: 3s
  retry_on: [429, 502, 503, 504, reset, timeout]
  backoff: {min: 80ms, max: 700ms, growth: 2, jitter: true}
  cancels: true
