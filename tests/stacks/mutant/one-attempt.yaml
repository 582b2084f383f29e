# No retries, so every lost write must be reported as unknown.
stack:
  command: node server.mjs
  protocol: mcp-stdio
  env: {DEFECT: "{{env.DEFECT}}", CRM_URL: "{{backend}}", ATTEMPTS: "1"}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
promises: {attempts: 1, deadline: 3s}
