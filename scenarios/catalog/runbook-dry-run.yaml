about: "An outage runbook from end to end: 503s, 429s, the kill switch, and recovery with no help."
watch: 0s
phases:
  - name: baseline
    traffic: {agent: true, intents: 5, pause: 20ms}
  - name: "{{breaker.status}} outage"
    script: {status: "{{breaker.status}}", times: forever}
    traffic: {agent: true, intents: "{{breaker.enough_calls}}", concurrency: "{{breaker.at_once}}",
                    pause: "{{breaker.pause}}", until: rejected, in_a_row: 2}
  # A breaker may be open by now, so first wait until a call gets through.
  - name: 429 throttling
    script: &throttle {status: 429, times: forever}
    traffic: {agent: true, for: "{{recovery_time}}", pause: "{{poll}}", until: reached}
  - name: 429 throttling
    script: *throttle
    traffic: {agent: true, intents: 2, pause: 50ms}
  - name: kill switch
    when: kill_switch
    script: *throttle
    kill_switch: disable
    traffic: {agent: true, for: "{{switch.noticed}}", pause: "{{switch.poll}}"}
  # Until any breaker would let calls through, so that only the switch holds them back.
  - name: fault removed, switch off
    when: kill_switch
    since: last-attempt
    wait: "{{breaker.half_open}}"
    traffic: {agent: true, intents: 3, pause: 100ms}
  - name: switch on
    when: kill_switch
    kill_switch: enable
    traffic: {for: "{{switch.noticed}}", pause: "{{switch.poll}}"}
  - name: fault removed
    traffic: {agent: true, for: "{{recovery_time}}", pause: 50ms, poll: "{{poll}}", until: succeeded, in_a_row: "{{recovery_calls}}"}
  - name: recovery
    traffic: "{{settle}}"
checks: [no-loops, error-contract, truthful-outcome, kill-switch, breaker-recovers, comes-back]
figures: signals
