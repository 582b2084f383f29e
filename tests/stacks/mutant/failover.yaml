# Reads fail over to a second backend; writes stay on the first.
stack:
  command: node server.mjs
  protocol: mcp-stdio
  env: {DEFECT: "{{env.DEFECT}}", CRM_URL: "{{backends.primary}}", SECOND_CRM_URL: "{{backends.secondary}}", ATTEMPTS: "3"}
backends: {primary: {}, secondary: {}}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
promises: {attempts: 3, deadline: 3s}
