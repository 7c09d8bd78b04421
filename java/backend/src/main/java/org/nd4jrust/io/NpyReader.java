package org.nd4jrust.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4jrust.buffer.RustBuffer;
import org.nd4jrust.buffer.TextBuffer;
import org.nd4jrust.buffer.Wire;
import org.nd4jrust.memory.Pointers;
import org.nd4jrust.memory.Span;

/** Reads npy files, and npz archives of them. */
public final class NpyReader {
  private static final String SUFFIX = ".npy";
  private static final String IN_MEMORY = "the npy data";

  private NpyReader() {}

  private interface Reading<T> {
    T run() throws IOException;
  }

  /** Puts the source's name in every failure. */
  private static <T> T from(Object source, Reading<T> reading) {
    try {
      return reading.run();
    } catch (IllegalArgumentException | EOFException | ZipException fault) {
      throw new IllegalArgumentException(
          "cannot read " + source + ": " + fault.getMessage(), fault);
    } catch (IOException cause) {
      throw new UncheckedIOException("cannot read " + source + ": " + cause.getMessage(), cause);
    }
  }

  /** The array in an npy file. */
  public static INDArray read(File file) {
    return from(
        file,
        () -> {
          try (InputStream in = new BufferedInputStream(new FileInputStream(file))) {
            return read(in, file.length());
          }
        });
  }

  /** A copy of the array in an npy file in memory. A pointer without a limit is taken on trust. */
  public static INDArray read(Pointer pointer) {
    Span bytes = Pointers.bytesAt(pointer, "createFromNpyPointer");
    return from(
        IN_MEMORY, () -> read(new SpanStream(bytes), pointer.limit() > 0 ? bytes.length : 0));
  }

  /** Where the elements of an npy file in memory lie. */
  public static Pointer elementsOf(Pointer pointer) {
    SpanStream in = new SpanStream(Pointers.bytesAt(pointer, "loadNpyFromHeader"));
    return from(
        IN_MEMORY,
        () -> {
          long bytes = NpyHeader.read(in).dataBytes();
          return Pointers.pointer(in.rest().slice(0, bytes));
        });
  }

  /** The arrays of an npz archive, in its order. Members that are not npy files are passed over. */
  public static Map<String, INDArray> readArchive(File file) throws IOException {
    try (ZipFile archive = new ZipFile(file)) {
      Map<String, INDArray> arrays = new LinkedHashMap<>();
      for (ZipEntry member : Collections.list(archive.entries())) {
        String name = member.getName();
        if (name.endsWith(SUFFIX)) {
          arrays.put(
              name.substring(0, name.length() - SUFFIX.length()),
              from(name + " in " + file, () -> readMember(archive, member, file.length())));
        }
      }
      // A damaged directory can list nothing, so the size of the file decides.
      if (arrays.isEmpty() && file.length() > ZipFile.ENDHDR) {
        throw new ZipException("it has no member named *" + SUFFIX);
      }
      return arrays;
    } catch (ZipException | EOFException fault) {
      throw new IllegalArgumentException(
          "cannot read " + file + ": it is not a whole npz archive (" + fault.getMessage() + ")",
          fault);
    }
  }

  private static INDArray readMember(ZipFile archive, ZipEntry member, long archiveBytes)
      throws IOException {
    CRC32 checksum = new CRC32();
    try (InputStream in =
        new BufferedInputStream(new CheckedInputStream(archive.getInputStream(member), checksum))) {
      // The size in the archive's directory is only a claim too.
      INDArray array = read(in, Math.min(member.getSize(), archiveBytes));
      in.transferTo(OutputStream.nullOutputStream());
      if (checksum.getValue() != member.getCrc()) {
        throw new ZipException("the checksum is wrong, so the data is damaged");
      }
      return array;
    }
  }

  private static INDArray read(InputStream in, long presentBytes) throws IOException {
    NpyHeader header = NpyHeader.read(in);
    long length = header.dataBytes() / header.itemBytes();
    DataBuffer buffer =
        header.type() == DataType.UTF8
            ? TextBuffer.of(readStrings(in, header, length))
            : RustBuffer.over(
                Wire.read(in, header.byteOrder, header.type(), length, presentBytes, null));
    long[] strides = Nd4j.getStrides(header.shape, header.order);
    return Nd4j.create(buffer, header.shape, strides, 0, header.order);
  }

  private static List<String> readStrings(InputStream in, NpyHeader header, long length)
      throws IOException {
    Charset charset = header.code.startsWith("S") ? UTF_8 : utf32(header.byteOrder);
    int width = header.itemBytes();
    List<String> strings = new ArrayList<>();
    while (strings.size() < length) {
      byte[] padded = in.readNBytes(width);
      if (padded.length < width) {
        throw new EOFException(
            "the data is cut short: it has " + strings.size() + " of " + length + " strings");
      }
      String string = new String(padded, charset);
      int end = string.length();
      while (end > 0 && string.charAt(end - 1) == 0) {
        end--;
      }
      strings.add(string.substring(0, end));
    }
    return strings;
  }

  private static Charset utf32(ByteOrder order) {
    return Charset.forName(order == ByteOrder.BIG_ENDIAN ? "UTF-32BE" : "UTF-32LE");
  }
}
