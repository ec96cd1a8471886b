package pigiron.it.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** As much of Google Cloud Storage's JSON interface as its Hadoop connector needs. */
public final class MockGcs extends MockStore {
  private static final Pattern NAME = Pattern.compile("\"name\":\\s*\"(.*?)\"");
  private static final Pattern OBJECT =
      Pattern.compile(".*?/o/([^/]+)(?:/(?:rewriteTo|copyTo)/b/[^/]+/o/([^/]+))?");
  private static final String DATES =
      "\"timeCreated\":\"2020-01-01T00:00:00Z\",\"updated\":\"2020-01-01T00:00:00Z\"";

  private final Map<String, ByteArrayOutputStream> uploads = new ConcurrentHashMap<>();

  public MockGcs() throws IOException {
    super("gs");
  }

  @Override
  void serve(HttpExchange exchange) throws IOException {
    InputStream in = exchange.getRequestBody();
    boolean isZipped = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
    byte[] body = readAll(isZipped ? new GZIPInputStream(in) : in);
    String path = exchange.getRequestURI().getRawPath();
    Map<String, String> query = query(exchange);
    Matcher object = OBJECT.matcher(path);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    if (query.containsKey("upload")) {
      continueUpload(exchange, query.getOrDefault("upload", ""), body);
    } else if (query.containsKey("uploadType")) {
      Matcher name = NAME.matcher(new String(body, UTF_8));
      String key = name.find() ? name.group(1) : query.getOrDefault("name", "");
      startUpload(exchange, key, "resumable".equals(query.get("uploadType")));
    } else if (object.matches()) {
      serveObject(exchange, object, "media".equals(query.get("alt")));
    } else if (path.endsWith("/o")) {
      sendList(exchange, query);
    } else {
      send(exchange, 200, "{\"name\":\"" + bucket + "\"," + DATES + "}");
    }
  }

  private String describe(String key) {
    return String.format(
        "{\"bucket\":\"%s\",\"name\":\"%s\",\"size\":\"%d\",\"generation\":\"1\","
            + "\"metageneration\":\"1\",%s}",
        bucket, key, objects.getOrDefault(key, new byte[0]).length, DATES);
  }

  /** The connector uploads only empty objects in a single request. */
  private void startUpload(HttpExchange exchange, String key, boolean isResumable)
      throws IOException {
    if (isResumable) {
      uploads.put(key, new ByteArrayOutputStream());
      String session = "http://127.0.0.1:" + port() + "/?upload=" + URLEncoder.encode(key, "UTF-8");
      exchange.getResponseHeaders().set("Location", session);
      send(exchange, 200, "");
    } else {
      objects.put(key, new byte[0]);
      send(exchange, 200, describe(key));
    }
  }

  private void continueUpload(HttpExchange exchange, String key, byte[] chunk) throws IOException {
    ByteArrayOutputStream upload = uploads.getOrDefault(key, new ByteArrayOutputStream());
    upload.write(chunk);
    // Only the last chunk gives the whole length.
    if (exchange.getRequestHeaders().getFirst("Content-Range").endsWith("/*")) {
      exchange.getResponseHeaders().set("Range", "bytes=0-" + (upload.size() - 1));
      send(exchange, 308, "");
    } else {
      objects.put(key, upload.toByteArray());
      send(exchange, 200, describe(key));
    }
  }

  private void serveObject(HttpExchange exchange, Matcher path, boolean wantsBytes)
      throws IOException {
    String key = decode(path.group(1));
    boolean isGet = exchange.getRequestMethod().equals("GET");
    if (isGet && !wantsBytes) {
      note(Request.STATUS, key);
    }
    byte[] object = objects.get(key);
    if (object == null) {
      String error = "{\"error\":{\"code\":404,\"errors\":[{\"reason\":\"notFound\"}]}}";
      send(exchange, 404, error);
    } else if (wantsBytes) {
      sendRange(exchange, key, object);
    } else if (isGet) {
      send(exchange, 200, describe(key));
    } else if (path.group(2) != null) {
      String copy = decode(path.group(2));
      objects.put(copy, object);
      send(exchange, 200, "{\"done\":true,\"resource\":" + describe(copy) + "}");
    } else {
      objects.remove(key);
      send(exchange, 204, "");
    }
  }

  private void sendList(HttpExchange exchange, Map<String, String> query) throws IOException {
    String prefix = query.getOrDefault("prefix", "");
    boolean isDelimited = "/".equals(query.get("delimiter"));
    List<String> items = new ArrayList<>();
    List<String> directories = new ArrayList<>();
    for (String entry : list(prefix, isDelimited)) {
      boolean isDirectory = isDirectory(entry, prefix, isDelimited);
      if (isDirectory) {
        directories.add("\"" + entry + "\"");
      }
      if (objects.containsKey(entry)
          && (!isDirectory || "true".equals(query.get("includeTrailingDelimiter")))) {
        items.add(describe(entry));
      }
    }
    send(exchange, 200, "{\"items\":" + items + ",\"prefixes\":" + directories + "}");
  }
}
