// Puts raw scores of different kinds on one scale.

/** Takes a raw score. */
export type Scale = (value: number | undefined) => number;

/** A file with a low prior, such as a test, may score this many times the best. */
const CEILING = 1.3;

/** Maps the best value to 1 and `base` to 0, and keeps NaN. The best is judged after the prior, so tests do not set it. */
export function scaleOf(values: Float32Array, priors: Float32Array, base = 0): Scale {
  let best = 0;
  for (let index = 0; index < values.length; index++) {
    const value = (values[index] as number) - base;
    if (value > best) best = Math.max(best, value * (priors[index] as number));
  }
  const factor = best > 0 ? 1 / best : 0;
  return (value = Number.NaN) => Math.max(0, Math.min(CEILING, (value - base) * factor));
}
