/** What a program gets from {@code NativeOpsHolder}. */
package org.nd4jrust.contract.nativeops;
