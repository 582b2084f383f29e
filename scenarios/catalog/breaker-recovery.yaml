about: After an outage the breaker must close by itself, and take overlapping calls again.
needs: breaker.open_for
watch: 0s
phases:
  - name: baseline
    script: {delay: "{{brief}}"}
    traffic: {concurrency: "{{few_at_once}}"}
  - name: outage
    script: "{{breaker.failure}}"
    repeat: true
    traffic: "{{breaker.trip}}"
  - name: fault removed
    traffic: {for: "{{recovery_time}}", pause: "{{poll}}"}
  - name: recovered
    traffic: "{{settle}}"
  - name: overlapping calls
    script: {delay: "{{brief}}"}
    traffic: {concurrency: "{{few_at_once}}"}
  - name: recovered
    traffic: {intents: 3, pause: 50ms}
checks: [breaker-recovers]
