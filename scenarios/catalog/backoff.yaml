about: Many calls fail several times over, so that the waits between retries can be measured.
isolate: true
watch: 0s
phases:
  - script: {status: 503, times: 4}
    traffic: {intents: 20, for: "{{sampling_time}}", until: unretried}
  - script: {drop: reset, times: 4}
    traffic: {intents: 20, for: 4s, until: unretried}
  - script: {status: 429, times: 4}
    traffic: {intents: 20, for: 4s, until: unretried}
checks: [backs-off]
