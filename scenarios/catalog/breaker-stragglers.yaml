about: Calls that were already open fail after the breaker has opened, and must not keep it from recovering.
needs: breaker.open_for
watch: 0s
phases:
  - name: slow failures
    script: {status: "{{breaker.status}}", delay: 500ms, times: forever}
    traffic: {concurrency: "{{few_at_once}}", background: true, pinned: true}
  - name: outage
    script: "{{breaker.failure}}"
    repeat: true
    wait: 30ms
    traffic: {concurrency: "{{breaker.burst}}"}
  - name: outage
    script: "{{breaker.failure}}"
    repeat: true
    traffic: "{{breaker.trip}}"
  - name: slow failures end
    script: "{{breaker.failure}}"
    repeat: true
    drain: true
  - name: fault removed
    traffic: {for: "{{recovery_time}}", pause: "{{poll}}"}
  - name: recovered
    traffic: "{{settle}}"
checks: [breaker-recovers]
