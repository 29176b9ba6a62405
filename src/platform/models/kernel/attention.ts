// Self-attention of one 32-wide head over the tokens of one text.
import { maxLane, multiplyAdd, sumLanes } from './lanes';

/** 1 / sqrt(32), times log2(e) because the softmax below raises 2, not e. */
const SCORE_SCALE: f32 = 0.25503486;

/** 2^x for x <= 0: the whole part goes into the exponent bits, the rest through a Taylor series. */
function powerOfTwo(exponent: v128): v128 {
  const x = f32x4.pmax(exponent, f32x4.splat(-60));
  const bias = f32x4.splat(12582912);
  const biased = f32x4.add(x, bias);
  const rest = f32x4.mul(f32x4.sub(x, f32x4.sub(biased, bias)), f32x4.splat(Mathf.LN2));
  let series = multiplyAdd(rest, f32x4.splat(1.0 / 120), f32x4.splat(1.0 / 24));
  series = multiplyAdd(rest, series, f32x4.splat(1.0 / 6));
  series = multiplyAdd(rest, series, f32x4.splat(0.5));
  series = multiplyAdd(rest, series, f32x4.splat(1));
  series = multiplyAdd(rest, series, f32x4.splat(1));
  return i32x4.add(series, i32x4.shl(biased, 23));
}

function scoreKeys(scores: usize, query: usize, keys: usize, stride: usize, tokens: usize): void {
  const q0 = v128.load(query);
  const q1 = v128.load(query, 16);
  const q2 = v128.load(query, 32);
  const q3 = v128.load(query, 48);
  const q4 = v128.load(query, 64);
  const q5 = v128.load(query, 80);
  const q6 = v128.load(query, 96);
  const q7 = v128.load(query, 112);
  for (let token: usize = 0, key = keys; token < tokens; token++, key += stride) {
    let sums = f32x4.mul(q0, v128.load(key));
    sums = multiplyAdd(q1, v128.load(key, 16), sums);
    sums = multiplyAdd(q2, v128.load(key, 32), sums);
    sums = multiplyAdd(q3, v128.load(key, 48), sums);
    sums = multiplyAdd(q4, v128.load(key, 64), sums);
    sums = multiplyAdd(q5, v128.load(key, 80), sums);
    sums = multiplyAdd(q6, v128.load(key, 96), sums);
    sums = multiplyAdd(q7, v128.load(key, 112), sums);
    store<f32>(scores + token * 4, sumLanes(sums) * SCORE_SCALE);
  }
}

/** Turns scores into unnormalised softmax weights, and returns their sum. */
function weighScores(scores: usize, tokens: usize): f32 {
  const end = scores + tokens * 4;
  let peaks = f32x4.splat(-Infinity);
  // The last vector reaches past the tokens; these lanes get no weight.
  v128.store(end, peaks);
  for (let at = scores; at < end; at += 16) peaks = f32x4.pmax(peaks, v128.load(at));
  const peak = f32x4.splat(maxLane(peaks));
  let sums = f32x4.splat(0);
  for (let at = scores; at < end; at += 16) {
    const weights = powerOfTwo(f32x4.sub(v128.load(at), peak));
    v128.store(at, weights);
    sums = f32x4.add(sums, weights);
  }
  return sumLanes(sums);
}

/** Mixes sixteen columns, half a head: all 32 would need more registers than x64 has. */
function mixValues(target: usize, weights: usize, total: f32, values: usize, stride: usize, tokens: usize): void {
  let sum0 = f32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  for (let token: usize = 0, value = values; token < tokens; token++, value += stride) {
    const weight = v128.load32_splat(weights + token * 4);
    sum0 = multiplyAdd(weight, v128.load(value), sum0);
    sum1 = multiplyAdd(weight, v128.load(value, 16), sum1);
    sum2 = multiplyAdd(weight, v128.load(value, 32), sum2);
    sum3 = multiplyAdd(weight, v128.load(value, 48), sum3);
  }
  const share = f32x4.splat(1 / total);
  v128.store(target, f32x4.mul(sum0, share));
  v128.store(target, f32x4.mul(sum1, share), 16);
  v128.store(target, f32x4.mul(sum2, share), 32);
  v128.store(target, f32x4.mul(sum3, share), 48);
}

export function attend(queries: usize, keys: usize, values: usize, stride: usize, tokens: usize, scores: usize): void {
  for (let query = queries; query < queries + tokens * stride; query += stride) {
    scoreKeys(scores, query, keys, stride, tokens);
    const total = weighScores(scores, tokens);
    mixValues(query, scores, total, values, stride, tokens);
    mixValues(query + 64, scores, total, values + 64, stride, tokens);
  }
}
