package pigiron.plan;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes maps, lists and scalars as JSON in plain ASCII. Pig has no JSON library in every release.
 */
public final class Json {
  private Json() {}

  /** An object from its names and values in turn. */
  public static Map<String, @Nullable Object> object(@Nullable Object... members) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < members.length; i += 2) {
      object.put(String.valueOf(members[i]), members[i + 1]);
    }
    return object;
  }

  public static String write(@Nullable Object value) {
    StringBuilder json = new StringBuilder();
    write(value, json);
    return json.toString();
  }

  private static void write(@Nullable Object value, StringBuilder json) {
    if (value instanceof Map) {
      String before = "";
      json.append('{');
      for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
        write(member.getKey(), json.append(before));
        write(member.getValue(), json.append(':'));
        before = ",";
      }
      json.append('}');
    } else if (value instanceof List) {
      String before = "";
      json.append('[');
      for (Object item : (List<?>) value) {
        write(item, json.append(before));
        before = ",";
      }
      json.append(']');
    } else if (value instanceof byte[]) {
      byte[] bytes = (byte[]) value;
      json.append(
          Arrays.toString(IntStream.range(0, bytes.length).map(i -> bytes[i] & 0xFF).toArray()));
    } else if (value instanceof String) {
      json.append('"');
      for (int i = 0; i < ((String) value).length(); i++) {
        char c = ((String) value).charAt(i);
        if (c < ' ' || c > '~' || c == '"' || c == '\\') {
          json.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
        } else {
          json.append(c);
        }
      }
      json.append('"');
    } else {
      json.append(value);
    }
  }
}
