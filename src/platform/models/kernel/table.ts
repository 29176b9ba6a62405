// Scans stored vectors. A row is a float scale and then `width` int8 values; `width` is a multiple of 16.
import { multiplyAdd, sumLanes } from './lanes';

const SCALE_BYTES: usize = 4;

export function scoreStored(scores: usize, query: usize, factor: f32, rows: usize, count: usize, width: usize): void {
  for (let index: usize = 0, row = rows; index < count; index++, row += SCALE_BYTES + width) {
    let sums = i32x4.splat(0);
    for (let at: usize = 0; at < width; at += 16) {
      const low = i32x4.dot_i16x8_s(v128.load8x8_s(row + at, SCALE_BYTES), v128.load(query + at * 2));
      const high = i32x4.dot_i16x8_s(v128.load8x8_s(row + at, SCALE_BYTES + 8), v128.load(query + at * 2, 16));
      sums = i32x4.add(sums, i32x4.add(low, high));
    }
    store<f32>(scores + index * 4, sumLanes(f32x4.convert_i32x4_s(sums)) * load<f32>(row) * factor);
  }
}

export function addStored(target: usize, row: usize, width: usize): void {
  const scale = v128.load32_splat(row);
  for (let at: usize = 0; at < width; at += 4) {
    const values = i32x4.extend_low_i16x8_s(i16x8.extend_low_i8x16_s(v128.load32_zero(row + at, SCALE_BYTES)));
    const out = target + at * 4;
    v128.store(out, multiplyAdd(f32x4.convert_i32x4_s(values), scale, v128.load(out)));
  }
}

export function sumOfSquares(source: usize, length: usize): f32 {
  let sums = f32x4.splat(0);
  for (let at = source; at < source + length * 4; at += 16) {
    const values = v128.load(at);
    sums = multiplyAdd(values, values, sums);
  }
  return sumLanes(sums);
}
