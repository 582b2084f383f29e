import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** One attempt for each call, with a 20 s timeout, behind a breaker that stays open for a minute. */
public class Proxy {
  static final HttpClient CLIENT = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  static int failures = 0;
  static long openUntil = System.nanoTime();

  static int call(String path) {
    if (System.nanoTime() < openUntil) return 503;
    int status = 504;
    try {
      var request = HttpRequest.newBuilder(URI.create(System.getenv("URL") + path)).timeout(Duration.ofSeconds(20));
      status = CLIENT.send(request.build(), HttpResponse.BodyHandlers.discarding()).statusCode();
    } catch (Exception error) {
      System.err.println(error);
    }
    failures = status >= 500 ? failures + 1 : 0;
    if (failures >= 3) openUntil = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    return status;
  }

  public static void main(String[] arguments) throws Exception {
    var server = HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(System.getenv("PORT"))), 0);
    server.createContext("/", exchange -> {
      exchange.sendResponseHeaders(call(exchange.getRequestURI().getPath()), -1);
      exchange.close();
    });
    server.start();
  }
}
