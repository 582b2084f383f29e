# An outage runbook's two measures: 3 failures in a minute trip the backend for 15 minutes, and callers are throttled.
# misspelt.xml is the throttle as the runbook prints it.
stack:
  protocol: http
  policy: [throttle.xml, backend.json]
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
