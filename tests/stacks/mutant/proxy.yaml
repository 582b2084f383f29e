# A plain HTTP proxy without retries.
stack:
  command: node server.mjs
  protocol: http
  url: http://127.0.0.1:{{port}}
  env: {DEFECT: "{{env.DEFECT}}", CRM_URL: "{{backend}}", PORT: "{{port}}", ATTEMPTS: "1"}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
promises: {attempts: 1, deadline: 3s}
