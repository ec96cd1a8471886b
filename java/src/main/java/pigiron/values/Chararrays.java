package pigiron.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Strings as UTF-8. SUBSTRING can cut a surrogate pair in two and CONCAT can mend it, so a lone
 * surrogate keeps the three bytes that UTF-8 would give it, where Java would write a question mark.
 */
public final class Chararrays {
  private Chararrays() {}

  public static byte[] encode(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return encodeByCodePoint(text);
      }
    }
    return text.getBytes(UTF_8);
  }

  private static byte[] encodeByCodePoint(String text) {
    ByteBuffer bytes = ByteBuffer.allocate(text.length() * 3);
    for (int point : text.codePoints().toArray()) {
      if (Character.getType(point) == Character.SURROGATE) {
        bytes
            .put((byte) 0xED)
            .put((byte) (0x80 | ((point >> 6) & 0x3F)))
            .put((byte) (0x80 | (point & 0x3F)));
      } else {
        bytes.put(new String(Character.toChars(point)).getBytes(UTF_8));
      }
    }
    return Arrays.copyOf(bytes.array(), bytes.position());
  }

  static String decode(byte[] bytes, int start, int length) {
    String text = new String(bytes, start, length, UTF_8);
    if (text.length() == length || text.indexOf('\uFFFD') < 0) {
      return text;
    }
    StringBuilder mended = new StringBuilder();
    int from = start;
    for (int at = start; at < start + length; at++) {
      if (bytes[at] == (byte) 0xED && (bytes[at + 1] & 0xFF) >= 0xA0) {
        mended.append(new String(bytes, from, at - from, UTF_8));
        mended.append((char) (0xD000 | ((bytes[at + 1] & 0x3F) << 6) | (bytes[at + 2] & 0x3F)));
        from = at + 3;
      }
    }
    return mended.append(new String(bytes, from, start + length - from, UTF_8)).toString();
  }
}
