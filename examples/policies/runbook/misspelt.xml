<in-bound>
  <base />
  <rate-limit-by-key counter-key="@(context.Subscription.Id)" calls="50" renewal-period="60"
                     increment-condition="@(context.Response.StatusCode != 429)" />
</in-bound>
