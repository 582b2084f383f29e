# API Management's retry, with the promises that it implies.
stack: {policy: policy.xml, protocol: http}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
