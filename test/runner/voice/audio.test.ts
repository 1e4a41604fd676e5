import { describe, expect, test } from 'vitest';
import { WaveFile } from 'wavefile';
import { randomFrom } from '../../../src/base/data/random';
import { speakable } from '../../../src/runner/voice/audio/speakable';
import { levelOf, overTelephone, telephoneBand } from '../../../src/runner/voice/audio/telephone';
import { decodeWav, encodeWav, SAMPLE_RATE } from '../../../src/runner/voice/audio/wav';
import { tone } from './support';

const decibels = (louder, softer) => 20 * Math.log10(levelOf(louder) / levelOf(softer));
const gainAt = (hertz) => decibels(telephoneBand(tone(hertz, 1)), tone(hertz, 1));

describe('the line', () => {
  test('passes 300 to 3400 Hz', () => {
    expect(gainAt(1000)).toBeCloseTo(0, 1);
    expect(gainAt(300)).toBeCloseTo(-3, 0);
    expect(gainAt(3400)).toBeCloseTo(-3, 0);
    expect(gainAt(100)).toBeLessThan(-30);
    expect(gainAt(6000)).toBeLessThan(-30);
  });

  test.each([
    [0, 30],
    [0.5, 15],
    [1, 0],
  ])('at noise %d has speech %d dB above the noise', (noise, expected) => {
    // With the same seed, silence gets the very noise that the tone gets.
    const [both, background] = [tone(1000, 2), tone(0, 2)].map((sound) =>
      overTelephone(sound, noise, randomFrom('seed')),
    );
    const speech = both.map((sample, at) => sample - background[at]).slice(4000, -4000);
    expect(decibels(speech, background)).toBeCloseTo(expected, 1);
  });

  test('follows its seed', () => {
    const [first, again, other] = ['a', 'a', 'b'].map((seed) =>
      overTelephone(tone(500), 0.5, randomFrom(seed)),
    );
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
  });
});

describe('WAV files', () => {
  test('keep their samples, and clip what is too loud', () => {
    const samples = [...decodeWav(encodeWav(Float64Array.of(0, 0.5, -0.25, 3, -3)))];
    expect(samples).toEqual([0, 0.5, -0.25, 1, -1].map((one) => expect.closeTo(one, 4)));
  });

  test('of another rate, depth and number of channels keep their pitch and length', () => {
    const file = new WaveFile();
    file.fromScratch(2, 24_000, '32f', [tone(440, 1, 24_000), tone(0, 1, 24_000)]);
    const samples = decodeWav(file.toBuffer());
    const rises = samples.filter((sample, at) => sample >= 0 && samples[at - 1] < 0).length;
    expect(samples.length).toBe(SAMPLE_RATE);
    expect(Math.abs(rises - 440)).toBeLessThan(3);
  });

  test('that were streamed, with no true length in the header, are read to their end', () => {
    const bytes = Buffer.from(encodeWav(tone(440)));
    for (const at of [4, 40]) bytes.writeUInt32LE(0xffffffff, at);
    expect(decodeWav(bytes).length).toBe(tone(440).length);
  });
});

test.each([
  ['Order #W2378156.', 'Order W 2 3 7 8 1 5 6.'],
  ['anna_novak42@example.com', 'anna underscore novak 4 2 at example dot com'],
  ['Call 555-0142, zip 19122', 'Call 5 5 5, 0 1 4 2, zip 1 9 1 2 2'],
  ['Send 120 lamps to 211 Alder Drive', 'Send 120 lamps to 2 1 1 Alder Drive'],
  ['It is W-1-8-3 or W 1 8 3.', 'It is W, 1, 8, 3 or W, 1, 8, 3.'],
  ['That is $1,084.50, or $20.', 'That is 1,084 dollars 50, or 20 dollars.'],
  ['2 lamps and 5GB by 10:30 on 2031-05-01', '2 lamps and 5GB by 10:30 on 2031-05-01'],
  ['## Orders\n- **Lamp** 🎉\n- _Desk_, [here](https://example.com)', 'Orders. Lamp. Desk, here'],
  ['constructor@example.com', 'constructor at example dot com'],
  ['| Item | Count |\n|---|---|\n| `Lamp` | 2 |', 'Item, Count. Lamp, 2'],
])('%j is read aloud as %j', (text, aloud) => {
  expect(speakable(text, 'en')).toBe(aloud);
});

test('signs get no English names in another language', () => {
  expect(speakable('**Es ist** anna@example.com', 'de')).toBe('Es ist anna@example.com');
});
