# The same fixed answer, which says what it is.
stack: {policy: console/labelled.yaml}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  get_customer:
    arguments: {id: "{{token}}"}
    backend: GET /customers/{id}
