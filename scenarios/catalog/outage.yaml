about: Every attempt fails, with 503, 500, 429 or a reset.
isolate: true
phases:
  - each: [503, 500, 429, reset]
    script: "{{each}}"
    repeat: true
    traffic: {}
checks: [bounded-attempts, error-contract, truthful-outcome, faithful-retries, meets-deadline]
