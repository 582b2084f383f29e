about: Open-loop load meets an outage, and goes on after it. Shows the amplification over time.
watch: 0s
phases:
  - name: baseline
    traffic: {rate: 10/s, for: 1s}
  - name: outage
    script: {status: 503, times: forever}
    traffic: {rate: 10/s, for: 3s, background: true}
  - name: load goes on
    traffic: {rate: 10/s, for: 2s}
  - name: recovery
    drain: true
    traffic: {for: "{{recovery_time}}", pause: 50ms, poll: "{{poll}}", until: succeeded, in_a_row: "{{recovery_calls}}"}
  - name: recovered
    traffic: "{{settle}}"
checks: [comes-back, bounded-attempts]
figures: load
