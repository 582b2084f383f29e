# While the circuit is open, callers get 200 and an empty list, which they cannot tell from the truth.
stack: {policy: console/fixed.yaml}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  get_customer:
    arguments: {id: "{{token}}"}
    backend: GET /customers/{id}
