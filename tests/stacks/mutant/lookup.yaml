# A backend without idempotency keys: a lost write is looked up. No backoff is promised.
stack:
  command: node server.mjs
  protocol: mcp-stdio
  env: {DEFECT: "{{env.DEFECT}}", CRM_URL: "{{backend}}", WRITES: lookup}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
    idempotency: none
    lookup: GET /invoices/{id}/sends
promises: {attempts: 4, deadline: 3s}
