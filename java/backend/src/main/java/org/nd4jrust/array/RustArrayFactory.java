package org.nd4jrust.array;

import org.nd4j.linalg.api.buffer.DataType;
import org.nd4jrust.Nd4jRustBlas;
import org.nd4jrust.blas.RustBlasInfo;
import org.nd4jrust.linalg.RustLapack;
import org.nd4jrust.linalg.RustLevel2;
import org.nd4jrust.linalg.RustLevel3;

/** ND4J's array factory. This last layer supplies the BLAS levels. */
public final class RustArrayFactory extends FileFactory {
  /** ND4J calls this by reflection. */
  public RustArrayFactory(DataType type, char order) {
    super(type, order);
  }

  @Override
  public void createBlas() {
    blas = new RustBlasInfo();
  }

  @Override
  public void createLevel1() {
    level1 = new Nd4jRustBlas();
  }

  @Override
  public void createLevel2() {
    level2 = new RustLevel2();
  }

  @Override
  public void createLevel3() {
    level3 = new RustLevel3();
  }

  @Override
  public void createLapack() {
    lapack = new RustLapack();
  }
}
