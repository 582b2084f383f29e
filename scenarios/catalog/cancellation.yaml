about: The caller cancels while an attempt is open, and that attempt then fails.
needs: cancels
isolate: true
phases:
  - script: {status: 503, delay: 400ms, times: forever}
    traffic: {cancel_after: 200ms}
checks: [bounded-attempts]
