# A count breaker that takes slow calls for failures.
stack:
  command: node server.mjs
  protocol: mcp-stdio
  env: {DEFECT: "{{env.DEFECT}}", CRM_URL: "{{backend}}", ATTEMPTS: "1", BREAKER: slow}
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
  breaker: {opens_after: 4, open_for: 2s, slow_call: 300ms}
