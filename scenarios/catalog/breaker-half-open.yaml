about: The breaker must stay shut for open_for, then let few probes through, and open again when they fail.
needs: breaker.open_for
watch: 0s
phases:
  - name: outage
    script: "{{breaker.failure}}"
    repeat: true
    traffic: "{{breaker.trip}}"
  - name: open
    script: "{{breaker.failure}}"
    repeat: true
    since: last-attempt
    traffic: {for: "{{breaker.still_open}}", pause: "{{poll}}", until: reached}
  # The probes are held, so that the whole burst arrives while they are open.
  - name: half open
    when: breaker.probes
    script: {status: "{{breaker.status}}", delay: 400ms, times: forever}
    since: last-attempt
    wait: "{{breaker.half_open}}"
    traffic: {concurrency: "{{breaker.probe_burst}}", exceed_limits: true}
  - name: probes failed
    when: breaker.probes
    script: "{{breaker.failure}}"
    repeat: true
    traffic: {intents: "{{breaker.probe_burst}}", pause: 20ms, until: rejected, in_a_row: 2}
checks: [breaker-probes]
