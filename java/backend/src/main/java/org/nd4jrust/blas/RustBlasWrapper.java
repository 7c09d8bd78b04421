package org.nd4jrust.blas;

import org.nd4j.linalg.factory.BaseBlasWrapper;

/** {@code Nd4j.getBlasWrapper()}, which takes its levels from the array factory. */
public final class RustBlasWrapper extends BaseBlasWrapper {}
