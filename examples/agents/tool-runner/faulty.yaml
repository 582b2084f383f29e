# Fails no-loops.
stack:
  protocol: agent
  command: node agent.mjs faulty {{prompt}}
  env: {CRM_URL: "{{backend}}"}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
promises: {attempts: 1, deadline: 3s}
