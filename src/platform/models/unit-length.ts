// Vector lengths. A vector of zeros has no direction, and stays zero.

/** The factor that brings a vector to length 1. */
export function unitScale(vector: ArrayLike<number>): number {
  let squares = 0;
  for (let index = 0; index < vector.length; index++) squares += (vector[index] ?? 0) ** 2;
  return squares > 0 ? 1 / Math.sqrt(squares) : 0;
}

export function toUnitLength(vector: Float32Array): Float32Array {
  const scale = unitScale(vector);
  const unit = new Float32Array(vector.length);
  for (let index = 0; index < unit.length; index++) unit[index] = (vector[index] as number) * scale;
  return unit;
}
