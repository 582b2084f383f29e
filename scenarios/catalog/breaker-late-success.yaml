about: A slow call from before the outage succeeds after the breaker has opened, and must not close it.
needs: breaker.open_for
watch: 0s
phases:
  - name: slow call
    script: {delay: "{{past_deadline}}", times: forever}
    traffic: {background: true, pinned: true}
  # All at once, to open it before the slow call times out.
  - name: outage
    script: "{{breaker.failure}}"
    repeat: true
    wait: 30ms
    traffic: {concurrency: "{{breaker.burst}}"}
  - name: outage
    script: "{{breaker.failure}}"
    repeat: true
    traffic: {intents: "{{breaker.enough_calls}}", pause: 10ms, until: rejected}
  - name: slow call returns
    script: "{{breaker.failure}}"
    repeat: true
    release: true
    wait: 100ms
    traffic: {intents: 3, pause: 20ms}
checks: [breaker-probes]
