about: The backend takes the request and never answers.
isolate: true
phases:
  - script: {drop: hang, times: forever}
    traffic: {}
checks: [meets-deadline, bounded-attempts, error-contract, truthful-outcome, faithful-retries]
