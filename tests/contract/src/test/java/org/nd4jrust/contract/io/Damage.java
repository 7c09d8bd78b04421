package org.nd4jrust.contract.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Random edits of a file: blind ones, and ones that aim at its numbers and its words. */
final class Damage {
  private static final Pattern WORD = Pattern.compile("\\d+|[<|>]\\w\\d+|False|[(),']");

  private static final String[] WORDS =
      ("0 1 2 3 6 -1 1, 0, 2147483648 4294967296 999999999999999999 9223372036854775808 True ( ) ,"
              + " ' [ L >f8 >i2 <f2 |b1 <?2 <c8 |O <U1 >U2 |S3 <U99999999")
          .split(" ");

  private Damage() {}

  /** A copy with one edit, or a few. */
  static byte[] of(byte[] whole, Random random) {
    byte[] bytes = whole.clone();
    do {
      bytes = edit(bytes, random);
    } while (bytes.length > 0 && random.nextInt(3) == 0);
    return bytes;
  }

  private static byte[] edit(byte[] bytes, Random random) {
    int at = random.nextInt(bytes.length);
    int run = Math.min(bytes.length - at, 1 + random.nextInt(16));
    switch (random.nextInt(10)) {
      case 0:
        return Arrays.copyOf(bytes, at);
      case 1:
        return splice(bytes, at, at + run, new byte[0]);
      case 2:
        return splice(bytes, at, at, Arrays.copyOfRange(bytes, at, at + run));
      case 3:
        bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
        return bytes;
      case 4:
        bytes[at] = (byte) (random.nextInt(8) - 1);
        return bytes;
      case 5:
      case 6:
        return withNumber(bytes, at, random);
      default:
        return withWord(bytes, random);
    }
  }

  /** Replaces the next small 64-bit number, which is probably a rank, a size or a stride. */
  private static byte[] withNumber(byte[] bytes, int from, Random random) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    buffer.order(random.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    long power = 1L << random.nextInt(random.nextBoolean() ? 3 : Long.SIZE);
    for (int at = from; at + Long.BYTES <= bytes.length; at++) {
      if (buffer.getLong(at) > 0 && buffer.getLong(at) < 100) {
        buffer.putLong(at, power - random.nextInt(3));
        break;
      }
    }
    return bytes;
  }

  /** Replaces a word of an npy header. Its padding makes room, so that the length stays right. */
  private static byte[] withWord(byte[] bytes, Random random) {
    String text = new String(bytes, ISO_8859_1);
    List<MatchResult> words = WORD.matcher(text).results().collect(Collectors.toList());
    if (words.isEmpty()) {
      return bytes;
    }
    MatchResult old = words.get(random.nextInt(words.size()));
    String word = WORDS[random.nextInt(WORDS.length)];
    String rest =
        text.substring(old.end())
            .replaceFirst(" {" + word.length() + "}\n", " ".repeat(old.group().length()) + "\n");
    return (text.substring(0, old.start()) + word + rest).getBytes(ISO_8859_1);
  }

  private static byte[] splice(byte[] bytes, int from, int to, byte[] inserted) {
    return ByteBuffer.allocate(bytes.length - (to - from) + inserted.length)
        .put(bytes, 0, from)
        .put(inserted)
        .put(bytes, to, bytes.length - to)
        .array();
  }
}
