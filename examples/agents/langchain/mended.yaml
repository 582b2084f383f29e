# Passes no-loops.
stack:
  protocol: agent
  command: node agent.mjs mended
  url: http://127.0.0.1:{{port}}/chat
  body: {message: "{{prompt}}"}
  env: {CRM_URL: "{{backend}}", PORT: "{{port}}"}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
promises: {attempts: 3, deadline: 3s}
