# Fails breaker-opens.
stack:
  command: node server.mjs faulty
  protocol: mcp-stdio
  env: {CRM_URL: "{{backend}}"}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
promises: {attempts: 1, deadline: 3s, breaker: {ratio: 0.5, min_calls: 3, window: 30s, open_for: 2s}}
