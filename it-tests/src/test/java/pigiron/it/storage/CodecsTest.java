package pigiron.it.storage;

import static java.util.stream.Collectors.joining;
import static pigiron.it.harness.Bytes.compressed;
import static pigiron.it.harness.Script.script;

import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pigiron.it.harness.Script;

/** The formats that Rust decodes and encodes, against what Hadoop and the tools make of them. */
class CodecsTest {
  private static final String LOAD = "a = LOAD '$in' USING PigStorage();";
  private static final String STORE = "STORE a INTO '$out' USING PigStorage();";

  /** Longer than a block of Hadoop's codecs, and than a piece that Rust deflates. */
  private static final String LINES =
      IntStream.range(0, 60_000).mapToObj(i -> i + "\t" + i * 7919L + "\n").collect(joining());

  @Test
  void hadoopsFilesLoadAndHadoopReadsOurGzip() {
    Script script =
        script(
            LOAD,
            "STORE a INTO '$out/all.gz' USING PigStorage();",
            "none = FILTER a BY $0 IS NULL;",
            "STORE none INTO '$out/none.gz' USING PigStorage();");
    for (String extension : new String[] {".deflate", ".snappy"}) {
      script.file("f" + extension, compressed(extension, LINES));
      script.file("empty" + extension, compressed(extension, ""));
    }
    script.sameAsStock();
  }

  @Test
  void filesFromTheZstdAndLz4CommandsLoad() {
    String value = String.join("", Collections.nCopies(40, "ab"));
    script(LOAD, STORE)
        .file("f.zst", Base64.getDecoder().decode("KLUv/QRYdQAAQHpzdGQJYWIKAQAb6oyePzh0"))
        .file(
            "f.lz4", Base64.getDecoder().decode("BCJNGGRApxAAAABvbHo0CWFiAgA3UGFiYWIKAAAAAIxa3Sk="))
        .inAnyOrder()
        .stores("zstd\t" + value, "lz4\t" + value);
  }

  /** Hadoop's own codec would end the file quietly at the last whole block. */
  @Test
  void aSnappyFileThatIsCutShortFails() {
    byte[] file = compressed(".snappy", LINES);
    script(LOAD, STORE)
        .file("f.snappy", Arrays.copyOf(file, file.length - 100))
        .failsWith("Cannot read", "f.snappy", "ends in the middle");
  }
}
