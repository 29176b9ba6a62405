// Scans stored vectors. A row is a float scale and then `width` int8 values; `width` is a multiple of 16.
import { sumLanes } from './lanes';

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
