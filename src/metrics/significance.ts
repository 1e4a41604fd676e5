/** Shares of up to eight trials are whole numbers of these. */
const UNITS = 840;

/**
 * The two-sided paired sign-flip test: the share of all ways to flip the signs of `differences`
 * whose sum is as far from 0 as theirs. It is counted exactly, so it needs no seed.
 */
export function signFlip(differences: readonly number[]): number {
  const whole = differences.map((one) => Math.round(one * UNITS)).filter((one) => one !== 0);
  const unit = whole.reduce((a, b) => divisor(a, Math.abs(b)), 0);
  const sizes = whole.map((one) => Math.abs(one) / unit);
  const total = sizes.reduce((a, b) => a + b, 0);
  const rises = whole.reduce((sum, one) => sum + Math.max(0, one) / unit, 0);

  // The chance of each sum of the sizes that fall on the lighter side, up to the one observed.
  const chances = new Float64Array(Math.min(rises, total - rises) + 1);
  chances[0] = 1;
  for (const size of sizes) {
    for (let sum = chances.length - 1; sum >= 0; sum--)
      chances[sum] =
        ((chances[sum] as number) + (sum < size ? 0 : (chances[sum - size] as number))) / 2;
  }
  return Math.min(1, 2 * chances.reduce((a, b) => a + b));
}

export interface Rate {
  failures: number;
  trials: number;
}

/** Fisher's one-sided test: the chance that `lower` gets so few of the failures, if both rates are one. */
export function fisher(higher: Rate, lower: Rate): number {
  const failures = higher.failures + lower.failures;
  let ways = 0;
  for (let own = 0; own <= lower.failures; own++)
    ways += choose(lower.trials, own) * choose(higher.trials, failures - own);
  return ways / choose(higher.trials + lower.trials, failures);
}

function choose(n: number, k: number): number {
  let ways = k > n ? 0 : 1;
  for (let at = 1; at <= k; at++) ways = (ways * (n - k + at)) / at;
  return ways;
}

function divisor(a: number, b: number): number {
  return b === 0 ? a : divisor(b, a % b);
}
