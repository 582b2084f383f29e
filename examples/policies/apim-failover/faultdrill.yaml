# The timeout ends with the headers, so a body can drip past it. And a write goes to the second backend after a 504.
stack: {policy: policy.xml, protocol: http}
backends: [west, north]
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
