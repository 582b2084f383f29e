# Fails on purpose: faulty.py marks its six faults.
stack:
  command: /usr/bin/python3 faulty.py
  protocol: mcp-stdio
  env: {CRM_URL: "{{backend}}", PYTHONPATH: ../lib}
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
  breaker: {opens_after: 5, open_for: 2s, probes: 1}
