// One attempt for each call, with a 20 s timeout, behind a breaker that stays open for a minute.
using System.Net;

var client = new HttpClient { Timeout = TimeSpan.FromSeconds(20) };
var listener = new HttpListener();
listener.Prefixes.Add($"http://127.0.0.1:{Environment.GetEnvironmentVariable("PORT")}/");
listener.Start();
var failures = 0;
var openUntil = DateTime.MinValue;
while (true)
{
    var context = await listener.GetContextAsync();
    context.Response.StatusCode = await Call(context.Request.RawUrl);
    context.Response.Close();
}

async Task<int> Call(string path)
{
    if (DateTime.UtcNow < openUntil) return 503;
    var status = 504;
    try
    {
        status = (int)(await client.GetAsync(Environment.GetEnvironmentVariable("URL") + path)).StatusCode;
    }
    catch (Exception error)
    {
        Console.Error.WriteLine(error.Message);
    }
    failures = status >= 500 ? failures + 1 : 0;
    if (failures >= 3) openUntil = DateTime.UtcNow.AddMinutes(1);
    return status;
}
