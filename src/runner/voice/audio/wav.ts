import { WaveFile } from 'wavefile';
import { sum } from '../../../base/data/collections';

/** Whisper listens at this rate, so all sound is kept at it. */
export const SAMPLE_RATE = 16_000;
const LOWEST_RATE = 4000;
const FULL_SCALE = 32_767;

/** One channel at `SAMPLE_RATE`, from -1 to 1. */
export type Samples = Float64Array;

/** Throws if the bytes are no WAV file. Of several channels it takes the first. */
export function decodeWav(bytes: Uint8Array): Samples {
  const file = new WaveFile(bytes);
  if (file.bitDepth !== '16') file.toBitDepth('16');
  const { sampleRate, numChannels } = file.fmt as { sampleRate: number; numChannels: number };
  // Resampling from a rate near 0 would take all the memory.
  if (!(sampleRate >= LOWEST_RATE)) throw new RangeError(`Its sample rate is ${sampleRate} Hz`);
  if (sampleRate !== SAMPLE_RATE) file.toSampleRate(SAMPLE_RATE);
  const interleaved = file.getSamples(true);
  return new Float64Array(Math.floor(interleaved.length / numChannels)).map(
    (_, at) => (interleaved[at * numChannels] ?? 0) / FULL_SCALE,
  );
}

export function encodeWav(samples: Samples): Uint8Array {
  const file = new WaveFile();
  const whole = samples.map((sample) => Math.round(Math.max(-1, Math.min(1, sample)) * FULL_SCALE));
  file.fromScratch(1, SAMPLE_RATE, '16', whole);
  return file.toBuffer();
}

export function concatenate(parts: readonly Samples[]): Samples {
  const whole = new Float64Array(sum(parts, ({ length }) => length));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
