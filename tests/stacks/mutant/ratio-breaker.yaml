# A ratio breaker with two probes.
stack:
  command: node server.mjs
  protocol: mcp-stdio
  env: {DEFECT: "{{env.DEFECT}}", CRM_URL: "{{backend}}", ATTEMPTS: "1", BREAKER: ratio}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
promises:
  attempts: 1
  deadline: 3s
  breaker: {ratio: 0.5, min_calls: 8, window: 30s, open_for: 2s, probes: 2, closes_after: 2}
