# The tools that the suite calls, as routes of the embedded gateway. backend.yaml gives their answers.
stack:
  policy: {deadline: 10s}
tools:
  test_simple_text: {backend: GET /text}
  test_image_content: {backend: GET /image}
  test_audio_content: {backend: GET /audio}
  test_embedded_resource: {backend: GET /document}
  test_multiple_content_types: {backend: GET /parts}
  test_error_handling: {backend: GET /error}
  test_tool_with_progress: {backend: GET /slow}
  test_streaming_elicitation: {backend: GET /text}
  test_logging_tool: {backend: GET /text}
