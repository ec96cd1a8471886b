package pigiron.it.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.pig.impl.PigImplConstants;
import pigiron.it.harness.Platform;
import pigiron.it.harness.Script;

/**
 * One bucket of an object store, served on loopback to the store's real connector. It counts the
 * requests for each object. Only one may be open at a time.
 *
 * <pre>{@code
 * try (MockStore store = new MockS3()) {
 *   store.put("in/a", "1\n");
 *   store.script("a = LOAD '$store/in' USING PigStorage();", "DUMP a;").prints("(1)");
 *   assertEquals(1, store.count(Request.READ, "in/"));
 * }
 * }</pre>
 */
public abstract class MockStore implements AutoCloseable {
  /** What a request asks for. */
  public enum Request {
    /** Some of an object's bytes. */
    READ,
    /** An object's length and date. */
    STATUS,
    /** The keys that have a prefix. */
    LIST,
    /** To copy an object within the store, as a rename does. */
    COPY
  }

  static final String PORT_PROPERTY = "it.store.port";
  private static final int PIECE = 1 << 16;
  private static final int MOST_BUFFERED = 12 << 20;
  private static final String SETTINGS = "pigiron/it/cloud/mock-stores.xml";

  /** Hadoop keeps a connector for each bucket, so each mock has its own. */
  final String bucket = "bucket-" + UUID.randomUUID();

  final NavigableMap<String, byte[]> objects = new ConcurrentSkipListMap<>();

  private final String scheme;
  private final Queue<String> requests = new ConcurrentLinkedQueue<>();

  private final AtomicLong allRequests = new AtomicLong();

  /** The bytes sent so far in each answer, and the key of their object. */
  private final Map<AtomicLong, String> answers = new ConcurrentHashMap<>();

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  MockStore(String scheme) throws IOException {
    this.scheme = scheme;
    // Otherwise each answer waits 40 ms for the client to acknowledge its header.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          allRequests.incrementAndGet();
          try {
            serve(exchange);
          } finally {
            exchange.close();
          }
        });
    server.start();
    System.setProperty(PORT_PROPERTY, Integer.toString(port()));
    confineConnectors();
  }

  /** Makes even a Configuration that has lost a script's settings talk to the mock alone. */
  static void confineConnectors() {
    System.setProperty("aws.disableEc2Metadata", "true");
    Configuration.addDefaultResource(SETTINGS);
  }

  abstract void serve(HttpExchange exchange) throws IOException;

  final int port() {
    return server.getAddress().getPort();
  }

  /** The bucket's URL, without a slash at the end. */
  public final String url() {
    return scheme + "://" + bucket;
  }

  /** What the connector needs to use this bucket. */
  public Map<String, String> settings() {
    Configuration conf = new Configuration(false);
    conf.addResource(SETTINGS);
    Map<String, String> settings = new TreeMap<>();
    conf.forEach(entry -> settings.put(entry.getKey(), conf.get(entry.getKey())));
    if (Platform.isTez()) {
      // Otherwise Pig gives the connector a working directory on the local disk, which it refuses.
      settings.put(PigImplConstants.CONVERTED_TO_LOCAL, "true");
    }
    return settings;
  }

  /** A script with {@link #settings}, in which {@code $store} is the bucket. */
  public final Script script(String... lines) {
    Script script = Script.script(String.join("\n", lines).replace("$store", url()));
    settings().forEach(script::set);
    return script;
  }

  public final void put(String key, String text) {
    objects.put(key, text.getBytes(UTF_8));
  }

  /** The keys that start with {@code prefix}, without the markers of directories. */
  public final List<String> keys(String prefix) {
    return objects.keySet().stream()
        .filter(key -> key.startsWith(prefix) && !key.endsWith("/"))
        .collect(Collectors.toList());
  }

  /** The text of those objects, one after the other. */
  public final String text(String prefix) {
    return keys(prefix).stream()
        .map(key -> new String(objects.getOrDefault(key, new byte[0]), UTF_8))
        .collect(Collectors.joining());
  }

  /** How many such requests there have been for keys that start with {@code prefix}. */
  public final long count(Request kind, String prefix) {
    return requests.stream().filter(request -> request.startsWith(kind + " " + prefix)).count();
  }

  /** How many requests there have been, of any kind. */
  public final long count() {
    return allRequests.get();
  }

  /**
   * How many bytes of those objects have been sent in long answers. Short ones are left out,
   * because the sockets take in megabytes even if the reader wants only a small sample.
   */
  public final long bytesScanned(String prefix) {
    return answers.entrySet().stream()
        .filter(answer -> answer.getValue().startsWith(prefix))
        .mapToLong(answer -> answer.getKey().get())
        .filter(bytes -> bytes > MOST_BUFFERED)
        .sum();
  }

  final void note(Request kind, String key) {
    requests.add(kind + " " + key);
  }

  /** The keys under {@code prefix}; if it is delimited, a whole directory is one entry. */
  final Set<String> list(String prefix, boolean isDelimited) {
    note(Request.LIST, prefix);
    Set<String> entries = new TreeSet<>();
    for (String key : objects.keySet()) {
      if (key.startsWith(prefix)) {
        int slash = isDelimited ? key.indexOf('/', prefix.length()) : -1;
        entries.add(slash < 0 ? key : key.substring(0, slash + 1));
      }
    }
    return entries;
  }

  static boolean isDirectory(String entry, String prefix, boolean isDelimited) {
    return isDelimited && entry.endsWith("/") && !entry.equals(prefix);
  }

  /** Sends the range of an object that the request asks for. */
  final void sendRange(HttpExchange exchange, String key, byte[] object) throws IOException {
    note(Request.READ, key);
    String range = exchange.getRequestHeaders().getFirst("Range");
    String[] ends = (range == null ? "0-" : range.substring("bytes=".length())).split("-", -1);
    int first = Integer.parseInt(ends[0]);
    long last = ends[1].isEmpty() ? object.length - 1 : Long.parseLong(ends[1]);
    int end = (int) Math.min(object.length, last + 1);
    if (range != null) {
      String answered = "bytes " + first + "-" + (end - 1) + "/" + object.length;
      exchange.getResponseHeaders().set("Content-Range", answered);
    }
    exchange.sendResponseHeaders(range == null ? 200 : 206, end > first ? end - first : -1);
    AtomicLong sent = new AtomicLong();
    answers.put(sent, key);
    for (int at = first; at < end; at += PIECE) {
      int length = Math.min(PIECE, end - at);
      sent.addAndGet(length);
      exchange.getResponseBody().write(object, at, length);
    }
  }

  static void send(HttpExchange exchange, int status, String text) throws IOException {
    byte[] body = text.getBytes(UTF_8);
    boolean hasBody = body.length > 0 && !exchange.getRequestMethod().equals("HEAD");
    exchange.sendResponseHeaders(status, hasBody ? body.length : -1);
    if (hasBody) {
      exchange.getResponseBody().write(body);
    }
  }

  static byte[] readAll(InputStream in) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    IOUtils.copyBytes(in, bytes, PIECE, false);
    return bytes.toByteArray();
  }

  static Map<String, String> query(HttpExchange exchange) throws IOException {
    Map<String, String> query = new HashMap<>();
    String raw = exchange.getRequestURI().getRawQuery();
    for (String pair : raw == null ? new String[0] : raw.split("&", -1)) {
      String[] sides = pair.split("=", 2);
      query.put(sides[0], sides.length == 1 ? "" : decode(sides[1]));
    }
    return query;
  }

  static String decode(String text) throws IOException {
    return URLDecoder.decode(text, "UTF-8");
  }

  /** Also closes the connector that Hadoop has kept for the bucket, with its threads. */
  @Override
  public final void close() throws IOException {
    Configuration conf = new Configuration();
    settings().forEach(conf::set);
    try {
      new Path(url() + "/").getFileSystem(conf).close();
    } finally {
      server.stop(0);
      threads.shutdownNow();
    }
  }
}
