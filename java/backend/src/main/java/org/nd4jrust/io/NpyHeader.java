package org.nd4jrust.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.nd4j.linalg.api.buffer.DataType;

/** What comes before an npy file's elements: a signature, a version and a Python dictionary. */
final class NpyHeader {
  private static final byte[] SIGNATURE = "\u0093NUMPY".getBytes(ISO_8859_1);
  private static final int ALIGNMENT = 64;
  private static final int MAX_RANK = 32;
  private static final int MAX_DICTIONARY_BYTES = 1 << 20;
  private static final long MAX_DATA_BYTES = 1L << 58;

  private static final Map<String, DataType> NUMBERS =
      Map.ofEntries(
          Map.entry("b1", DataType.BOOL),
          Map.entry("i1", DataType.INT8),
          Map.entry("i2", DataType.INT16),
          Map.entry("i4", DataType.INT32),
          Map.entry("i8", DataType.INT64),
          Map.entry("u1", DataType.UINT8),
          Map.entry("u2", DataType.UINT16),
          Map.entry("u4", DataType.UINT32),
          Map.entry("u8", DataType.UINT64),
          // Not NumPy's, but what nd4j-native writes.
          Map.entry("?2", DataType.BFLOAT16),
          Map.entry("f2", DataType.FLOAT16),
          Map.entry("f4", DataType.FLOAT),
          Map.entry("f8", DataType.DOUBLE));

  private static final Map<Character, String> REFUSED_KINDS =
      Map.of(
          'c', "complex numbers",
          'f', "extended precision",
          'm', "time spans",
          'M', "dates",
          'O', "Python objects",
          'V', "raw records");

  /** Fixed-width strings: of UTF-32 code points, or of bytes. */
  private static final Pattern STRINGS = Pattern.compile("[US][1-9]\\d{0,7}");

  private static final Pattern DESCR = entry("descr", "(?:['\"]([^'\"]*+)['\"]|\\[)");
  private static final Pattern FORTRAN_ORDER = entry("fortran_order", "(True|False)\\b");
  private static final Pattern SHAPE = entry("shape", "\\(([^()]*+)\\)");

  /** Python 2 marked long integers with an L. */
  private static final Pattern SIZE = Pattern.compile("\\s*+(\\d{1,18})L?\\s*+");

  /** NumPy's kind and size, such as {@code f4} or {@code U12}. */
  final String code;

  final ByteOrder byteOrder;
  final char order;
  final long[] shape;

  private NpyHeader(String code, ByteOrder byteOrder, char order, long[] shape) {
    this.code = code;
    this.byteOrder = byteOrder;
    this.order = order;
    this.shape = shape;
  }

  /** For row-major numbers in native byte order. NumPy must have the type. */
  static NpyHeader ofNumbers(DataType type, long[] shape) {
    String code =
        NUMBERS.keySet().stream().filter(key -> NUMBERS.get(key) == type).findAny().orElseThrow();
    return new NpyHeader(code, ByteOrder.nativeOrder(), 'c', shape);
  }

  /** For row-major strings of at most this many code points. */
  static NpyHeader ofStrings(int codePoints, long[] shape) {
    return new NpyHeader("U" + Math.max(1, codePoints), ByteOrder.nativeOrder(), 'c', shape);
  }

  private static Pattern entry(String key, String value) {
    return Pattern.compile("['\"]" + key + "['\"]\\s*+:\\s*+" + value);
  }

  /** Reads up to the first element. */
  static NpyHeader read(InputStream in) throws IOException {
    // Byte by byte, so that a pointer of unknown size to something else is not read far.
    for (byte expected : SIGNATURE) {
      int found = in.read();
      if (found != Byte.toUnsignedInt(expected)) {
        throw new IllegalArgumentException(
            found == 'P' && expected == SIGNATURE[0]
                ? "it is not an npy file; if it is an npz archive, use Nd4j.createFromNpzFile"
                : "it does not start with the npy signature");
      }
    }
    ByteBuffer version = take(in, 2);
    int major = version.get();
    if (major < 1 || major > 3) {
      throw new IllegalArgumentException(
          "npy version " + major + "." + version.get() + " is not supported, only 1 to 3");
    }
    long size =
        major == 1
            ? Short.toUnsignedLong(take(in, Short.BYTES).getShort())
            : Integer.toUnsignedLong(take(in, Integer.BYTES).getInt());
    if (size > MAX_DICTIONARY_BYTES) {
      throw new IllegalArgumentException("the header claims to be " + size + " bytes long");
    }
    return parse((major == 3 ? UTF_8 : ISO_8859_1).decode(take(in, (int) size)).toString());
  }

  private static ByteBuffer take(InputStream in, int count) throws IOException {
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new IllegalArgumentException("the header is cut short");
    }
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static NpyHeader parse(String dictionary) {
    String descr = valueOf(DESCR, "descr", dictionary);
    if (descr == null) {
      throw new IllegalArgumentException("structured dtypes are not supported");
    }
    String code = descr.replaceFirst("^[<>|=]", "");
    if (!NUMBERS.containsKey(code) && !STRINGS.matcher(code).matches()) {
      String kind = code.isEmpty() ? null : REFUSED_KINDS.get(code.charAt(0));
      throw new IllegalArgumentException(
          "dtype '" + descr + "'" + (kind == null ? "" : " (" + kind + ")") + " is not supported");
    }
    ByteOrder byteOrder =
        descr.startsWith(">")
            ? ByteOrder.BIG_ENDIAN
            : descr.startsWith("<") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.nativeOrder();
    char order = valueOf(FORTRAN_ORDER, "fortran_order", dictionary).equals("True") ? 'f' : 'c';
    return new NpyHeader(code, byteOrder, order, parseShape(valueOf(SHAPE, "shape", dictionary)));
  }

  private static String valueOf(Pattern entry, String key, String dictionary) {
    Matcher matcher = entry.matcher(dictionary);
    if (!matcher.find()) {
      throw new IllegalArgumentException("the header has no valid '" + key + "'");
    }
    return matcher.group(1);
  }

  private static long[] parseShape(String tuple) {
    String[] sizes = tuple.isBlank() ? new String[0] : tuple.strip().split(",");
    if (sizes.length > MAX_RANK) {
      throw new IllegalArgumentException("rank " + sizes.length + " is above " + MAX_RANK);
    }
    long[] shape = new long[sizes.length];
    for (int axis = 0; axis < shape.length; axis++) {
      Matcher size = SIZE.matcher(sizes[axis]);
      if (!size.matches()) {
        throw new IllegalArgumentException("(" + tuple + ") is not a valid shape");
      }
      shape[axis] = Long.parseLong(size.group(1));
    }
    return shape;
  }

  /** Our type for the elements. */
  DataType type() {
    return NUMBERS.getOrDefault(code, DataType.UTF8);
  }

  /** Bytes per element in the file. */
  int itemBytes() {
    return Integer.parseInt(code.substring(1)) * (code.startsWith("U") ? Integer.BYTES : 1);
  }

  /** The size of all elements. */
  long dataBytes() {
    long bytes = itemBytes();
    for (long size : shape) {
      if (size > 0 && bytes > MAX_DATA_BYTES / size) {
        throw new IllegalArgumentException("shape " + Arrays.toString(shape) + " is too large");
      }
      bytes *= size;
    }
    return bytes;
  }

  /** Version 1, padded as NumPy pads it so that the elements are aligned. */
  byte[] encode() {
    String sizes = Arrays.stream(shape).mapToObj(Long::toString).collect(Collectors.joining(", "));
    String dictionary =
        String.format(
            "{'descr': '%s%s', 'fortran_order': False, 'shape': (%s), }",
            itemBytes() == 1 ? "|" : byteOrder == ByteOrder.BIG_ENDIAN ? ">" : "<",
            code,
            shape.length == 1 ? sizes + "," : sizes);
    int prefix = SIGNATURE.length + 2 + Short.BYTES;
    int padding = Math.floorMod(-(prefix + dictionary.length() + 1), ALIGNMENT);
    byte[] text = (dictionary + " ".repeat(padding) + "\n").getBytes(ISO_8859_1);
    return ByteBuffer.allocate(prefix + text.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(SIGNATURE)
        .put(new byte[] {1, 0})
        .putShort((short) text.length)
        .put(text)
        .array();
  }
}
