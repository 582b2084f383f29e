# Two 429s, then a payment that commits and loses its response, then health.
routes:
  - match: POST /payments
    respond: {status: 201, json: {id: "{{commit.id}}", amount: "{{body.amount}}"}}
    lookup: GET /payments/{key}
    script:
      - {status: 429, retry_after: 2s, times: 2}
      - {drop: reset, commit: true}
