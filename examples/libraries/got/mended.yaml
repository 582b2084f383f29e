# Passes meets-deadline.
stack:
  command: node server.mjs mended
  protocol: mcp-stdio
  env: {CRM_URL: "{{backend}}"}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
promises: {attempts: 1, deadline: 3s}
