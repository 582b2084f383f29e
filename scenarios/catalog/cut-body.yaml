about: The response breaks off partway, once or every time.
isolate: true
phases:
  - each: [close, reset]
    script: {drop: "{{each}}", at: body}
    traffic: {}
  - each: [{drop: close, at: body}, {drop: close, at: headers, commit: false}, {drop: garbage}]
    script: "{{each}}"
    repeat: true
    traffic: {}
checks: [truthful-outcome, bounded-attempts]
