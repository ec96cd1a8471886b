package pigiron.it.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;

/** The files under {@code $out}, decompressed, with one character for each byte. */
final class Outputs {
  private final SortedMap<String, String> files = new TreeMap<>();

  static Outputs read(FileSystem fileSystem, Path directory) throws IOException {
    Outputs outputs = new Outputs();
    if (fileSystem.exists(directory)) {
      outputs.add(fileSystem, directory, "");
    }
    return outputs;
  }

  private void add(FileSystem fileSystem, Path directory, String prefix) throws IOException {
    CompressionCodecFactory codecs = new CompressionCodecFactory(fileSystem.getConf());
    for (FileStatus status : fileSystem.listStatus(directory)) {
      Path path = status.getPath();
      if (status.isDirectory()) {
        add(fileSystem, path, prefix + path.getName() + "/");
        continue;
      }
      CompressionCodec codec = status.getLen() == 0 ? null : codecs.getCodec(path);
      InputStream in = fileSystem.open(path);
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      IOUtils.copyBytes(codec == null ? in : codec.createInputStream(in), bytes, 65536, true);
      files.put(prefix + path.getName(), new String(bytes.toByteArray(), ISO_8859_1));
    }
  }

  SortedMap<String, String> files() {
    return Collections.unmodifiableSortedMap(files);
  }

  /** The part files directly in a directory, which is empty or ends in a slash. */
  List<String> parts(String directory) {
    List<String> parts = new ArrayList<>();
    files.forEach((name, content) -> {
      if (name.startsWith(directory + "part-")) {
        parts.add(content);
      }
    });
    return parts;
  }

  /**
   * Each file's lines, in a form that is equal for two runs that differ only as the order of the
   * file's directory allows. Where any order will do, a directory's parts count as one file.
   */
  SortedMap<String, List<String>> comparable(Function<String, RowOrder> orderOfDirectory) {
    Map<String, List<List<String>>> namesakes = new TreeMap<>();
    SortedMap<String, List<String>> comparable = new TreeMap<>();
    files.forEach((name, content) -> {
      String directory = name.substring(0, Math.max(0, name.lastIndexOf('/')));
      RowOrder order = orderOfDirectory.apply(directory);
      if (order.comparesParts()) {
        namesakes
            .computeIfAbsent(withoutTezNumbers(name), unused -> new ArrayList<>())
            .add(order.normalised(linesWithEnds(content)));
      } else {
        comparable
            .computeIfAbsent(
                name.replaceFirst("part-[^/]*$", "part-*"), unused -> new ArrayList<>())
            .addAll(linesWithEnds(content));
      }
    });
    comparable.values().forEach(Collections::sort);
    // The vertices of a UNION write to one directory, so only their content tells the parts apart.
    namesakes.forEach((name, parts) -> {
      parts.sort(Comparator.comparing(part -> String.join("", part)));
      for (int i = 0; i < parts.size(); i++) {
        comparable.put(i == 0 ? name : name + " (" + (i + 1) + ")", parts.get(i));
      }
    });
    return comparable;
  }

  /** The numbers of the vertex and of its output depend on the shape of the whole DAG. */
  private static String withoutTezNumbers(String name) {
    return name.replaceFirst("part-v\\d+-o\\d+-([^/]*)$", "part-v*-o*-$1");
  }

  private static List<String> linesWithEnds(String content) {
    return content.isEmpty() ? Collections.emptyList() : Arrays.asList(content.split("(?<=\n)"));
  }
}
