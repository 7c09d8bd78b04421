/**
 * ND4J's generator and its random ops. Internal to nd4j-rust. A generator is a key and a position,
 * and each op or single draw takes the next position, whatever its size. So a seed gives the same
 * values on any number of threads and in any view.
 */
package org.nd4jrust.ops.random;
