routes:
  - name: pay
    match: POST /payments
    respond: {status: 201, json: {id: "{{commit.id}}"}}
promises: {attempts: 3, deadline: 5s}
checks: [no-duplicate-effects, bounded-attempts, faithful-retries, reconciles-lost-writes]
