// Integer matrix products: int16 activations times int8 weights, four rows by eight columns at a time.
// `i32x4.dot_i16x8_s` sums neighbouring products, so both sides keep two steps of depth next to each other.
import { maxLane, multiplyAdd } from './lanes';

/** 8191 * 128 * 1536, the deepest product's largest sum, still fits an i32. */
const ACTIVATION_RANGE: f32 = 8191;
/** Adding 1.5 * 2^23 rounds a float and leaves the integer in its low bits, faster than a saturating conversion. */
const ROUNDING_BIAS: f32 = 12582912;

export function packWeights(target: usize, source: usize, depth: usize, columns: usize): void {
  for (let step: usize = 0; step < depth; step += 2) {
    for (let column: usize = 0; column < columns; column += 8) {
      const at = source + step * columns + column;
      const first = v128.load64_zero(at);
      const second = v128.load64_zero(at + columns);
      const pairs = i8x16.shuffle(first, second, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
      v128.store(target + column * depth + step * 8, pairs);
    }
  }
}

export function quantizeRow(target: usize, scales: usize, source: usize, row: usize, depth: usize): void {
  const start = source + row * depth * 4;
  const end = start + depth * 4;
  let peaks = f32x4.splat(1e-20);
  for (let at = start; at < end; at += 16) peaks = f32x4.pmax(peaks, f32x4.abs(v128.load(at)));
  const peak = maxLane(peaks);
  store<f32>(scales + row * 4, peak / ACTIVATION_RANGE);

  const factor = f32x4.splat(ACTIVATION_RANGE / peak);
  const bias = f32x4.splat(ROUNDING_BIAS);
  let out = target + (row >> 2) * depth * 8 + (row & 3) * 4;
  for (let at = start; at < end; at += 16, out += 32) {
    const rounded = i32x4.sub(multiplyAdd(v128.load(at), factor, bias), bias);
    const narrow = i16x8.narrow_i32x4_s(rounded, rounded);
    v128.store32_lane(out, narrow, 0);
    v128.store32_lane(out, narrow, 1, 16);
  }
}

function storeSums(target: usize, sums: v128, rowScale: usize, columnScales: usize, biases: usize): void {
  const scales = f32x4.mul(v128.load32_splat(rowScale), v128.load(columnScales));
  v128.store(target, multiplyAdd(f32x4.convert_i32x4_s(sums), scales, v128.load(biases)));
}

export function multiplyPanel(
  target: usize,
  stride: usize,
  activations: usize,
  rowScales: usize,
  rows: usize,
  depth: usize,
  panel: usize,
  columnScales: usize,
  biases: usize,
  widened: usize,
): void {
  // Weights stay int8 in memory, which halves what a short text waits for; one panel is widened into the cache.
  for (let at: usize = 0; at < depth * 8; at += 16) {
    v128.store(widened + at * 2, v128.load8x8_s(panel + at));
    v128.store(widened + at * 2, v128.load8x8_s(panel + at, 8), 16);
  }
  const end = widened + depth * 16;
  let input = activations;
  for (let row: usize = 0; row < rows; row += 4) {
    let left0 = i32x4.splat(0);
    let left1 = left0;
    let left2 = left0;
    let left3 = left0;
    let right0 = left0;
    let right1 = left0;
    let right2 = left0;
    let right3 = left0;
    let weights = widened;
    do {
      const left = v128.load(weights);
      const right = v128.load(weights, 16);
      let pair = v128.load32_splat(input);
      left0 = i32x4.add(left0, i32x4.dot_i16x8_s(pair, left));
      right0 = i32x4.add(right0, i32x4.dot_i16x8_s(pair, right));
      pair = v128.load32_splat(input, 4);
      left1 = i32x4.add(left1, i32x4.dot_i16x8_s(pair, left));
      right1 = i32x4.add(right1, i32x4.dot_i16x8_s(pair, right));
      pair = v128.load32_splat(input, 8);
      left2 = i32x4.add(left2, i32x4.dot_i16x8_s(pair, left));
      right2 = i32x4.add(right2, i32x4.dot_i16x8_s(pair, right));
      pair = v128.load32_splat(input, 12);
      left3 = i32x4.add(left3, i32x4.dot_i16x8_s(pair, left));
      right3 = i32x4.add(right3, i32x4.dot_i16x8_s(pair, right));
      input += 16;
      weights += 32;
    } while (weights < end);

    const out = target + row * stride;
    const scale = rowScales + row * 4;
    storeSums(out, left0, scale, columnScales, biases);
    storeSums(out + 16, right0, scale, columnScales + 16, biases + 16);
    storeSums(out + stride, left1, scale + 4, columnScales, biases);
    storeSums(out + stride + 16, right1, scale + 4, columnScales + 16, biases + 16);
    storeSums(out + stride * 2, left2, scale + 8, columnScales, biases);
    storeSums(out + stride * 2 + 16, right2, scale + 8, columnScales + 16, biases + 16);
    storeSums(out + stride * 3, left3, scale + 12, columnScales, biases);
    storeSums(out + stride * 3 + 16, right3, scale + 12, columnScales + 16, biases + 16);
  }
}
