about: A read fails once in each way that the stack promises to retry.
tools: read
needs: retry_on
isolate: true
watch: 0s
phases:
  - each: "{{retry_on}}"
    script: "{{each}}"
    traffic: {}
checks: [retries-only-transient]
