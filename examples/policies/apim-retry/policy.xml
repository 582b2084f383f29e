<policies>
  <inbound>
    <base />
    <set-header name="X-Request-Source" exists-action="override"><value>agent</value></set-header>
  </inbound>
  <backend>
    <!-- count is the number of retries, so this makes three attempts. -->
    <retry condition="@(context.Response != null && context.Response.StatusCode >= 500)" count="2" interval="1">
      <forward-request timeout="240" buffer-request-body="true" />
    </retry>
  </backend>
  <outbound><base /></outbound>
  <on-error><base /></on-error>
</policies>
