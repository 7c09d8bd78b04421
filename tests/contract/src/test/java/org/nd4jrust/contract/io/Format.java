package org.nd4jrust.contract.io;

import com.google.flatbuffers.FlatBufferBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.nd4j.graph.FlatArray;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.serde.binary.BinarySerde;
import org.nd4j.serde.jackson.shaded.NDArrayTextDeSerializer;
import org.nd4j.serde.jackson.shaded.NDArrayTextSerializer;
import org.nd4j.shade.jackson.databind.ObjectMapper;
import org.nd4j.shade.jackson.databind.module.SimpleModule;

/** The forms in which ND4J stores an array. */
@SuppressWarnings("deprecation") // Programs still use the text form.
enum Format {
  NPY(Nd4j::toNpyByteArray, Nd4j::createNpyFromByteArray),
  STREAM(Format::toStream, Nd4j::fromByteArray),
  GZIP(array -> toStream(compress(array, "GZIP")), Format::fromCompressed),
  NOOP(array -> toStream(compress(array, "NOOP")), Format::fromCompressed),
  BINARY(Format::toBinary, bytes -> BinarySerde.toArray(ByteBuffer.wrap(bytes))),
  JAVA(Format::serialise, bytes -> (INDArray) deserialise(bytes)),
  FLAT(Format::toFlat, Format::fromFlat),
  JSON(array -> json().writeValueAsBytes(array), bytes -> json().readValue(bytes, INDArray.class)),
  TEXT(Format::toText, Format::fromText);

  interface Step<A, B> {
    B apply(A from) throws IOException;
  }

  private final Step<INDArray, byte[]> writer;
  private final Step<byte[], INDArray> reader;

  Format(Step<INDArray, byte[]> writer, Step<byte[], INDArray> reader) {
    this.writer = writer;
    this.reader = reader;
  }

  byte[] write(INDArray array) throws IOException {
    return writer.apply(array);
  }

  INDArray read(byte[] bytes) throws IOException {
    return reader.apply(bytes);
  }

  private static byte[] toStream(INDArray array) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Nd4j.write(bytes, array);
    return bytes.toByteArray();
  }

  private static INDArray compress(INDArray array, String algorithm) {
    return Nd4j.getCompressor().compress(array, algorithm);
  }

  private static INDArray fromCompressed(byte[] bytes) {
    return Nd4j.getCompressor().decompress(Nd4j.fromByteArray(bytes));
  }

  private static byte[] toBinary(INDArray array) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    BinarySerde.writeArrayToOutputStream(array, bytes);
    return bytes.toByteArray();
  }

  static byte[] serialise(Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return bytes.toByteArray();
  }

  static Object deserialise(byte[] bytes) throws IOException {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return in.readObject();
    } catch (ClassNotFoundException missing) {
      throw new InvalidObjectException(missing.toString());
    }
  }

  private static byte[] toFlat(INDArray array) {
    FlatBufferBuilder builder = new FlatBufferBuilder();
    builder.finish(array.toFlatArray(builder));
    return builder.sizedByteArray();
  }

  private static INDArray fromFlat(byte[] bytes) {
    return Nd4j.createFromFlatArray(FlatArray.getRootAsFlatArray(ByteBuffer.wrap(bytes)));
  }

  private static ObjectMapper json() {
    return new ObjectMapper()
        .registerModule(
            new SimpleModule()
                .addSerializer(INDArray.class, new NDArrayTextSerializer())
                .addDeserializer(INDArray.class, new NDArrayTextDeSerializer()));
  }

  private static INDArray fromText(byte[] bytes) throws IOException {
    Path file = Files.write(Files.createTempFile("array", ".txt"), bytes);
    try {
      return Nd4j.readTxt(file.toString());
    } finally {
      Files.delete(file);
    }
  }

  private static byte[] toText(INDArray array) throws IOException {
    Path file = Files.createTempFile("array", ".txt");
    try {
      Nd4j.writeTxt(array, file.toString());
      return Files.readAllBytes(file);
    } finally {
      Files.delete(file);
    }
  }
}
