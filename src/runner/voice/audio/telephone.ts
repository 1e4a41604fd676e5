import type { Random } from '../../../base/data/random';
import { concatenate, SAMPLE_RATE, type Samples } from './wav';

/** How far speech stands above the noise, in decibels, at noise 0 and at noise 1. */
const QUIET_DB = 30;
const LOUDEST_DB = 0;
/** Nobody says a sentence twice alike: pace and pitch differ by up to this share. */
const DRIFT = 0.05;
const SPEECH_LEVEL = 0.08;
/** A recogniser tends to lose a first word that starts with the recording. */
const LEAD_IN = new Float64Array(SAMPLE_RATE / 4);

const LOWEST_HZ = 300;
const HIGHEST_HZ = 3400;
/** Two sections of these qualities make a Butterworth filter of the fourth order. */
const QUALITIES = [0.5412, 1.3066];

/** Speech as it arrives at the other end of a call from a place as loud as `noise`. */
export function overTelephone(speech: Samples, noise: number, random: Random): Samples {
  const paced = atPace(speech, 1 + DRIFT * (2 * random() - 1));
  const voice = concatenate([LEAD_IN, atLevel(telephoneBand(paced), SPEECH_LEVEL), LEAD_IN]);
  const decibels = QUIET_DB + (LOUDEST_DB - QUIET_DB) * noise;
  const level = SPEECH_LEVEL / 10 ** (decibels / 20);
  const background = atLevel(telephoneBand(rumble(voice.length, random)), level);
  return voice.map((sample, at) => sample + (background[at] ?? 0));
}

/** The root mean square. */
export function levelOf(samples: Samples): number {
  return Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length) || 0;
}

function atLevel(samples: Samples, level: number): Samples {
  const gain = level / (levelOf(samples) || 1);
  return samples.map((sample) => sample * gain);
}

function atPace(samples: Samples, pace: number): Samples {
  return new Float64Array(Math.floor(samples.length / pace)).map((_, at) => {
    const before = Math.floor(at * pace);
    const share = at * pace - before;
    return (samples[before] ?? 0) * (1 - share) + (samples[before + 1] ?? 0) * share;
  });
}

/** Noise that is strongest at low pitch and swells and fades, as traffic and crowds do. */
function rumble(length: number, random: Random): Samples {
  const [swellHz, phase] = [0.5 + 2 * random(), random()];
  let smoothed = 0;
  return new Float64Array(length).map((_, at) => {
    smoothed = 0.8 * smoothed + (random() - 0.5);
    return smoothed * (1 + 0.4 * Math.sin(2 * Math.PI * ((swellHz * at) / SAMPLE_RATE + phase)));
  });
}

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
