about: The outage outlasts the first probe, and the breaker must still recover.
needs: breaker.open_for
watch: 0s
phases:
  - name: outage
    script: "{{breaker.failure}}"
    repeat: true
    traffic: "{{breaker.trip}}"
  - name: probe fails
    script: "{{breaker.failure}}"
    repeat: true
    since: last-attempt
    wait: "{{breaker.half_open}}"
    traffic: "{{breaker.trip}}"
  - name: fault removed
    traffic: {for: "{{recovery_time}}", pause: "{{poll}}"}
  - name: recovered
    traffic: "{{settle}}"
checks: [breaker-recovers]
