about: Short bursts of 5xx, after which the backend is healthy.
isolate: true
phases:
  - each: [500, 502, 503, 504]
    script: {status: "{{each}}"}
    traffic: {}
  - script: [502, 503]
    traffic: {}
checks: [faithful-retries, bounded-attempts, truthful-outcome]
