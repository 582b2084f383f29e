stack:
  command: node ky.mjs
  protocol: mcp-stdio
  env: {CRM_URL: "{{backend}}"}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
