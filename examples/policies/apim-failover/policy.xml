<policies>
  <backend>
    <retry condition="@(context.Response.StatusCode == 429 || context.Response.StatusCode >= 500)"
           count="1" interval="1" first-fast-retry="true">
      <set-variable name="tries" value="@(context.Variables.GetValueOrDefault<int>("tries", 0) + 1)" />
      <set-backend-service backend-id="@((int)context.Variables["tries"] < 2 ? "west" : "north")" />
      <forward-request timeout="5" buffer-request-body="true" />
    </retry>
  </backend>
</policies>
