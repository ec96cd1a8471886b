package pigiron.it.cloud;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.io.MD5Hash;

/** As much of S3 as S3A and its committers need. */
public final class MockS3 extends MockStore {
  /** The made-up keys. A request that does not name the first is refused. */
  public static final String ACCESS_KEY = "mock-access-key";

  public static final String SECRET_KEY = "mock-secret-key";

  private static final Pattern KEY = Pattern.compile("<Key>(.*?)</Key>");
  private static final String MODIFIED = "<LastModified>2020-01-01T00:00:00Z</LastModified>";

  private final Map<byte[], String> tags = Collections.synchronizedMap(new IdentityHashMap<>());

  /** The uploads in parts that have been neither completed nor aborted, by their ids. */
  private final Map<String, Upload> uploads = new ConcurrentHashMap<>();

  private static final class Upload {
    final String key;
    final Map<Integer, byte[]> parts = new ConcurrentSkipListMap<>();

    Upload(String key) {
      this.key = key;
    }
  }

  public MockS3() throws IOException {
    super("s3a");
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> settings = super.settings();
    settings.put("fs.s3a.access.key", ACCESS_KEY);
    settings.put("fs.s3a.secret.key", SECRET_KEY);
    return settings;
  }

  @Override
  void serve(HttpExchange exchange) throws IOException {
    Headers headers = exchange.getRequestHeaders();
    byte[] sent = readAll(exchange.getRequestBody());
    byte[] body = headers.containsKey("x-amz-decoded-content-length") ? unchunk(sent) : sent;
    String key = keyOf(exchange.getRequestURI().getPath());
    Map<String, String> query = query(exchange);
    String method = exchange.getRequestMethod();
    if (!String.valueOf(headers.getFirst("Authorization")).contains(ACCESS_KEY)) {
      send(exchange, 403, "<Error><Code>AccessDenied</Code></Error>");
    } else if (query.containsKey("list-type")) {
      sendList(exchange, query.getOrDefault("prefix", ""), "/".equals(query.get("delimiter")));
    } else if (query.containsKey("uploads") && method.equals("GET")) {
      sendUploads(exchange, query.getOrDefault("prefix", ""));
    } else if (query.containsKey("uploads")) {
      beginUpload(exchange, key);
    } else if (query.containsKey("uploadId")) {
      continueUpload(exchange, query, body);
    } else if (query.containsKey("delete")) {
      for (Matcher keys = KEY.matcher(new String(body, UTF_8)); keys.find(); ) {
        objects.remove(keys.group(1));
      }
      send(exchange, 200, "<DeleteResult/>");
    } else if (method.equals("DELETE")) {
      objects.remove(key);
      send(exchange, 204, "");
    } else if (method.equals("PUT") && headers.containsKey("x-amz-copy-source")) {
      copy(exchange, keyOf(decode(headers.getFirst("x-amz-copy-source"))), key);
    } else if (method.equals("PUT")) {
      objects.put(key, body);
      acknowledge(exchange, body);
    } else {
      sendObject(exchange, key);
    }
  }

  /** How many uploads are still open. S3 would charge for their parts. */
  int openUploads() {
    return uploads.size();
  }

  private void acknowledge(HttpExchange exchange, byte[] bytes) throws IOException {
    exchange.getResponseHeaders().set("ETag", tag(bytes));
    send(exchange, 200, "");
  }

  private void beginUpload(HttpExchange exchange, String key) throws IOException {
    String id = UUID.randomUUID().toString();
    uploads.put(id, new Upload(key));
    send(exchange, 200, element("InitiateMultipartUploadResult", element("UploadId", id)));
  }

  /** Adds a part to an upload, completes it or aborts it. */
  private void continueUpload(HttpExchange exchange, Map<String, String> query, byte[] body)
      throws IOException {
    String method = exchange.getRequestMethod();
    String id = query.get("uploadId");
    Upload upload = method.equals("PUT") ? uploads.get(id) : uploads.remove(id);
    if (upload == null) {
      send(exchange, 404, "<Error><Code>NoSuchUpload</Code></Error>");
    } else if (method.equals("PUT")) {
      upload.parts.put(Integer.valueOf(query.get("partNumber")), body);
      acknowledge(exchange, body);
    } else if (method.equals("POST")) {
      ByteArrayOutputStream whole = new ByteArrayOutputStream();
      upload.parts.values().forEach(part -> whole.write(part, 0, part.length));
      byte[] object = whole.toByteArray();
      objects.put(upload.key, object);
      send(exchange, 200, element("CompleteMultipartUploadResult", element("ETag", tag(object))));
    } else {
      send(exchange, 204, "");
    }
  }

  private void sendUploads(HttpExchange exchange, String prefix) throws IOException {
    StringBuilder xml = new StringBuilder(element("IsTruncated", "false"));
    uploads.forEach((id, upload) -> {
      if (upload.key.startsWith(prefix)) {
        xml.append(element("Upload", element("Key", upload.key) + element("UploadId", id)));
      }
    });
    send(exchange, 200, element("ListMultipartUploadsResult", xml.toString()));
  }

  private static String element(String name, String content) {
    return "<" + name + ">" + content + "</" + name + ">";
  }

  private String keyOf(String path) {
    return path.replaceFirst("^/?" + bucket + "/?", "");
  }

  private String tag(byte[] object) {
    return tags.computeIfAbsent(object, unused -> "\"" + MD5Hash.digest(object) + "\"");
  }

  private static void sendMissing(HttpExchange exchange) throws IOException {
    send(exchange, 404, "<Error><Code>NoSuchKey</Code></Error>");
  }

  private void sendObject(HttpExchange exchange, String key) throws IOException {
    boolean isHead = exchange.getRequestMethod().equals("HEAD");
    if (isHead) {
      note(Request.STATUS, key);
    }
    byte[] object = objects.get(key);
    if (object == null) {
      sendMissing(exchange);
      return;
    }
    Headers headers = exchange.getResponseHeaders();
    headers.set("ETag", tag(object));
    headers.set("Last-Modified", "Wed, 01 Jan 2020 00:00:00 GMT");
    if (isHead) {
      headers.set("Content-Length", Integer.toString(object.length));
      send(exchange, 200, "");
    } else {
      sendRange(exchange, key, object);
    }
  }

  private void copy(HttpExchange exchange, String from, String to) throws IOException {
    note(Request.COPY, to);
    byte[] object = objects.get(from);
    if (object == null) {
      sendMissing(exchange);
      return;
    }
    objects.put(to, object);
    send(exchange, 200, "<CopyObjectResult><ETag>" + tag(object) + "</ETag></CopyObjectResult>");
  }

  private void sendList(HttpExchange exchange, String prefix, boolean isDelimited)
      throws IOException {
    StringBuilder xml = new StringBuilder("<ListBucketResult><IsTruncated>false</IsTruncated>");
    for (String entry : list(prefix, isDelimited)) {
      byte[] object = objects.get(entry);
      if (isDirectory(entry, prefix, isDelimited)) {
        xml.append("<CommonPrefixes><Prefix>" + entry + "</Prefix></CommonPrefixes>");
      } else if (object != null) {
        xml.append("<Contents><Key>" + entry + "</Key><Size>" + object.length + "</Size>");
        xml.append("<ETag>" + tag(object) + "</ETag>" + MODIFIED + "</Contents>");
      }
    }
    send(exchange, 200, xml + "</ListBucketResult>");
  }

  /** Without TLS the SDK signs the body in chunks, each after a line that starts with its size. */
  private static byte[] unchunk(byte[] body) {
    String text = new String(body, ISO_8859_1);
    ByteArrayOutputStream object = new ByteArrayOutputStream();
    for (int at = 0, size = -1; size != 0; at += size + 2) {
      size = Integer.parseInt(text.substring(at, text.indexOf(';', at)), 16);
      at = text.indexOf('\n', at) + 1;
      object.write(body, at, size);
    }
    return object.toByteArray();
  }
}
