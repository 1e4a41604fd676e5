import { SAMPLE_RATE, type Samples } from './wav';

const LOWEST_HZ = 300;
const HIGHEST_HZ = 3400;
/** Two sections of these qualities make a Butterworth filter of the fourth order. */
const QUALITIES = [0.5412, 1.3066];

/** Keeps what a telephone carries. */
export function telephoneBand(samples: Samples): Samples {
  return QUALITIES.reduce(
    (sound, quality) =>
      pass('above', LOWEST_HZ, quality, pass('below', HIGHEST_HZ, quality, sound)),
    samples,
  );
}

/** One biquad section. */
function pass(side: 'above' | 'below', hertz: number, quality: number, samples: Samples): Samples {
  const k = Math.tan((Math.PI * hertz) / SAMPLE_RATE);
  const scale = 1 / (1 + k / quality + k * k);
  const outer = side === 'below' ? k * k * scale : scale;
  const middle = side === 'below' ? 2 * outer : -2 * outer;
  const [back1, back2] = [2 * (k * k - 1) * scale, (1 - k / quality + k * k) * scale];
  let [held1, held2] = [0, 0];
  return samples.map((input) => {
    const output = outer * input + held1;
    held1 = middle * input - back1 * output + held2;
    held2 = outer * input - back2 * output;
    return output;
  });
}
