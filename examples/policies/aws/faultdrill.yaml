# A stage's throttling holds the load, but its 429 does not say when to come back.
stack: {policy: cloudformation/stage.yaml, protocol: http}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  send_invoice:
    arguments: {id: "{{token}}", to: a@example.com}
    backend: POST /invoices/{id}/sends
