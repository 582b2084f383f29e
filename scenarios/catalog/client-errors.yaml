about: The backend refuses the request itself, with 400, 401, 403, 404 and 422.
isolate: true
phases:
  - each: [400, 401, 403, 404, 422]
    script: {status: "{{each}}", times: forever}
    traffic: {}
checks: [retries-only-transient, error-contract, truthful-outcome]
