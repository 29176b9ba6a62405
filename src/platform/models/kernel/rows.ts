// Steps that treat each token's row of floats on its own.
import { multiplyAdd, sumLanes } from './lanes';

const LAYER_NORM_EPSILON: f32 = 1e-12;
const EMBEDDING_ZERO_POINT = 128;

export function addEmbedding(target: usize, source: usize, scale: usize, length: usize): void {
  const scales = v128.load32_splat(scale);
  const zero = i32x4.splat(EMBEDDING_ZERO_POINT);
  for (let at: usize = 0; at < length; at += 4) {
    const values = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(source + at)));
    const out = target + at * 4;
    v128.store(out, multiplyAdd(f32x4.convert_i32x4_s(i32x4.sub(values, zero)), scales, v128.load(out)));
  }
}

export function addFloats(target: usize, source: usize, length: usize): void {
  for (let at: usize = 0; at < length * 4; at += 16) {
    v128.store(target + at, f32x4.add(v128.load(source + at), v128.load(target + at)));
  }
}

export function normalizeLayer(row: usize, weights: usize, biases: usize, length: usize): void {
  const bytes = length * 4;
  let sums = f32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) sums = f32x4.add(sums, v128.load(row + at));
  const mean = f32x4.splat(sumLanes(sums) / f32(length));

  let squares = f32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const centred = f32x4.sub(v128.load(row + at), mean);
    squares = multiplyAdd(centred, centred, squares);
  }
  const factor = f32x4.splat(1 / sqrt<f32>(sumLanes(squares) / f32(length) + LAYER_NORM_EPSILON));

  for (let at: usize = 0; at < bytes; at += 16) {
    const standard = f32x4.mul(f32x4.sub(v128.load(row + at), mean), factor);
    v128.store(row + at, multiplyAdd(standard, v128.load(weights + at), v128.load(biases + at)));
  }
}

/** GELU(x) = max(x, 0) - |x| erfc(|x| / sqrt 2) / 2, with erfc from Abramowitz and Stegun 7.1.28 (error under 3e-7). */
export function gelu(row: usize, length: usize): void {
  for (let at = row; at < row + length * 4; at += 16) {
    const x = v128.load(at);
    // Beyond 8 the correction is nothing, and the sixteenth power would overflow.
    const size = f32x4.pmin(f32x4.abs(x), f32x4.splat(8));
    const z = f32x4.mul(size, f32x4.splat(Mathf.SQRT1_2));
    let power = multiplyAdd(z, f32x4.splat(0.0000430638), f32x4.splat(0.0002765672));
    power = multiplyAdd(z, power, f32x4.splat(0.0001520143));
    power = multiplyAdd(z, power, f32x4.splat(0.0092705272));
    power = multiplyAdd(z, power, f32x4.splat(0.0422820123));
    power = multiplyAdd(z, power, f32x4.splat(0.0705230784));
    power = multiplyAdd(z, power, f32x4.splat(1));
    power = f32x4.mul(power, power);
    power = f32x4.mul(power, power);
    power = f32x4.mul(power, power);
    power = f32x4.mul(power, power);
    v128.store(at, f32x4.sub(f32x4.pmax(x, f32x4.splat(0)), f32x4.div(size, f32x4.add(power, power))));
  }
}
