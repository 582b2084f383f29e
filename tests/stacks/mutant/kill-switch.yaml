# A flag file switches the tools off.
stack:
  command: node server.mjs
  protocol: mcp-stdio
  env: {DEFECT: "{{env.DEFECT}}", CRM_URL: "{{backend}}", ATTEMPTS: "1", DISABLED_FLAG: "{{dir}}/disabled"}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
promises:
  attempts: 1
  deadline: 3s
  kill_switch: {disable: "touch {{dir}}/disabled", enable: "rm -f {{dir}}/disabled", refresh: 300ms}
