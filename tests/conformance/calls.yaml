# The tools of the suite's mock servers, as a stack for the driver.
stack:
  command: sleep 60    # with a command, the safety gate calls a tool once and does not wait for it to recover
  protocol: mcp-http
  url: "{{env.MCP_URL}}"
tools:
  add_numbers: {backend: GET /, arguments: {a: "{{number}}", b: 2}}
  test_reconnection: &plain {backend: GET /}
  test_headers: *plain
  test_mrtr_echo_state: *plain
  test_mrtr_no_state: *plain
  test_mrtr_unrelated: *plain
  test_mrtr_no_result_type: *plain
  lookup_user: {backend: GET /, arguments: {id: "{{token}}"}}
  test_custom_headers:
    backend: GET /
    arguments:
      region: us-west1
      priority: 42
      verbose: false
      debug: true
      empty_val: ""
      method_val: a-method
      float_val: 2.5
      non_ascii_val: 世界
      whitespace_val: " both "
      leading_space_val: " before"
      trailing_space_val: "after "
      internal_space_val: in between
      control_char_val: "one\ntwo"
      crlf_val: "one\r\ntwo"
      tab_val: "\tone"
      query: "{{token}}"
  test_custom_headers_null: {backend: GET /, arguments: {region: us-east1, priority: 1, verbose: null, query: "{{token}}"}}
  valid_tool: {backend: GET /, arguments: {region: us-west1}}
  invalid_empty_header: *plain
  invalid_object_header: *plain
  invalid_array_header: *plain
  invalid_null_header: *plain
  invalid_number_header: *plain
  invalid_duplicate_same_case: *plain
  invalid_duplicate_diff_case: *plain
  invalid_space_in_name: *plain
  invalid_colon_in_name: *plain
  invalid_non_ascii_name: *plain
  invalid_control_char_name: *plain
