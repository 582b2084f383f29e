# Fails bounded-attempts.
stack:
  command: node server.mjs faulty
  protocol: mcp-stdio
  env: {MODEL_URL: "{{backend}}"}
tools:
  summarize:
    arguments: {text: "{{token}}"}
    backend: POST /chat/completions
    effect: read
    respond: {json: {choices: [{index: 0, message: {role: assistant, content: A summary.}}]}}
promises: {attempts: 4, deadline: 5s}
