about: Failures stay just below the threshold, so the breaker must stay closed.
needs: breaker.threshold
watch: 0s
phases:
  - name: failures below the threshold
    script:
      - {times: "{{breaker.harmless_successes}}"}
      - {status: "{{breaker.status}}", times: "{{breaker.harmless_failures}}"}
    repeat: true
    per: route
    traffic: {intents: "{{breaker.mixed_calls}}", pause: "{{breaker.pause}}", until: rejected}
checks: [breaker-opens]
