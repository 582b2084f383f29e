<policies>
  <inbound>
    <base />
    <set-backend-service backend-id="invoices" />
  </inbound>
  <backend>
    <choose>
      <!-- The gateway owns the retries of reads. It cannot wait out a Retry-After, so it gives up on one. -->
      <when condition="@(context.Request.Method == "GET")">
        <retry count="2" interval="1" delta="1" max-interval="3"
               condition="@(context.Response.StatusCode >= 500
                            && !context.Response.Headers.ContainsKey("Retry-After")
                            && !context.Response.StatusReason.Contains("Backend pool"))">
          <forward-request timeout="2" buffer-request-body="true" />
        </retry>
      </when>
      <!-- A notification is sent once. -->
      <otherwise>
        <forward-request timeout="2" />
      </otherwise>
    </choose>
  </backend>
</policies>
