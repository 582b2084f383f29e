# A sound stack, into which DEFECTS switches defects that only certain faults in a row bring out.
stack:
  command: node server.mjs
  protocol: mcp-stdio
  env: {DEFECTS: "{{env.DEFECTS}}", CRM_URL: "{{backend}}"}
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
promises: {attempts: 3, deadline: 8s, retry_on: [429, 5xx, reset, timeout]}
