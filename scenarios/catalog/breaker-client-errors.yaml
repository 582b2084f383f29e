about: Callers' own 4xx must not open the breaker.
needs: breaker
watch: 0s
phases:
  - each: [404, 400, 401, 403, 422]
    restart: true
    script: {status: "{{each}}", times: forever}
    traffic: {intents: "{{breaker.enough_calls}}", pause: 20ms, until: rejected}
checks: [breaker-isolates]
