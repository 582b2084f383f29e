# Fails honors-retry-after.
stack:
  command: node server.mjs faulty
  protocol: mcp-stdio
  env: {CRM_URL: "{{backend}}"}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
promises: {attempts: 3, deadline: 5s, retry_after: [seconds, date]}
