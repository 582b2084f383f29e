# The breaker's defaults: it opens at 50% of 10 calls in 10 s, waits 30 s, lets 3 probes through and closes on 2.
stack: {policy: console/defaults.yaml}
tools:
  get_invoice:
    arguments: {id: "{{token}}"}
    backend: GET /invoices/{id}
  get_customer:
    arguments: {id: "{{token}}"}
    backend: GET /customers/{id}
