import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spellOut } from '../../../src/base/words/spelling';
import { holdsSound, soundOf, spokenWords } from '../../../src/base/words/spoken';
import { CHANCES, mishear } from '../../../src/runner/voice/simulated';
import { NEVER, open, utterance } from './support';

const QUICK = { seed: 7, numRuns: 300 };
const TRIES = 1500;
const hearings = (text, line = {}) =>
  Array.from({ length: TRIES }, (_, seed) =>
    mishear(utterance(text, { ...line, seed: `${seed}` })),
  );
const missed = (value, written = value, line = {}) =>
  hearings(`It is ${written}.`, line).filter(
    (heard) => !holdsSound(spokenWords(heard), soundOf(value)),
  ).length / TRIES;

const lines = fc.record({
  rate: fc.double({ min: 0.5, max: 2, noNaN: true }),
  noise: fc.double({ min: 0, max: 1, noNaN: true }),
  seed: fc.string(),
});
const words = fc.oneof(
  fc.constantFrom('my', 'order', 'is', 'the', 'to', 'No', 'Anna Novak', 'W-1-8-3', 'B as in Bravo'),
  fc.stringMatching(/^#?[A-Z]{1,2}-?\d{3,7}$/),
  fc.stringMatching(/^[a-z]{3,6}_[a-z]{3,6}\d{2}@example\.com$/),
);
const sentences = fc
  .array(fc.tuple(fc.array(words, { minLength: 1 }), fc.constantFrom(...'.?!,')), { minLength: 1 })
  .map((all) => all.map(([some, mark]) => some.join(' ') + mark).join(' '));

test('the default back end needs nothing, and leaves alone what it is not to recognise', async () => {
  const channel = await open({});
  const said = utterance('It is W2378156, for anna.novak@example.com.', { noise: 1 });
  expect(await channel.carry(said, NEVER)).toEqual({ heard: mishear(said) });
  expect(await channel.carry({ ...said, recognise: false }, NEVER)).toEqual({ heard: said.text });
  await expect(channel.carry(said, AbortSignal.abort('stopped'))).rejects.toBe('stopped');
});

test('any text is heard the same under the same seed, and never as nothing', () => {
  const texts = fc.oneof(sentences, fc.string({ unit: 'grapheme' }), fc.string());
  const holds = (text, line) => {
    const heard = mishear({ text, ...line });
    expect(mishear({ text, ...line })).toBe(heard);
    expect(heard.trim() === '').toBe(text.trim() === '');
  };
  fc.assert(fc.property(texts, lines, holds), QUICK);
});

test('sentence punctuation survives', () => {
  const marks = (text) => text.match(/[.?!,](?= |$)/g);
  const holds = (text, line) => {
    expect(marks(mishear({ text, ...line }))).toEqual(marks(text));
  };
  fc.assert(fc.property(sentences, lines, holds), QUICK);
});

test('a value that is only written another way still sounds the same', () => {
  const chances = {
    ...Object.fromEntries(Object.keys(CHANCES).map((key) => [key, 0])),
    rewritten: 1,
  };
  const holds = (text, line) => {
    expect(soundOf(mishear({ text, ...line }, chances))).toBe(soundOf(text));
  };
  fc.assert(fc.property(sentences, lines, holds), QUICK);
});

test.each(['#W2378156', 'anna.novak42@example.com', 'Anna Novak'])(
  '%s is misheard now and then on a quiet line, and more with noise or speed',
  (value) => {
    const quiet = missed(value);
    expect(quiet).toBeGreaterThan(0.1);
    expect(quiet).toBeLessThan(0.85);
    expect(missed(value, value, { noise: 0.7 })).toBeGreaterThan(quiet);
    expect(missed(value, value, { rate: 1.8 })).toBeGreaterThan(quiet);
  },
);

test.each([
  ['W183', 'W 1 8 3'],
  ['W183', 'W-1-8-3'],
  ['W183', spellOut('W183')],
  ['Novak', spellOut('Novak')],
  ['anna.novak42@example.com', spellOut('anna.novak42@example.com')],
])('%s gets through more often as "%s"', (value, spelt) => {
  const line = { noise: 0.5 };
  expect(missed(value, spelt, line)).toBeLessThan(0.85 * missed(value, value, line));
});

test.each([
  ['The zip is 19122.', /one nine one two two/],
  ['It is anna@example.com.', / at example dot com\.$/],
  ['Send it to the shop.', /^Send it to shop\.$/],
  ['It is B183.', /[DPV] ?183/],
])('"%s" is sometimes heard as %s', (text, mistake) => {
  expect(hearings(text, { noise: 0.5 })).toContainEqual(expect.stringMatching(mistake));
});

test('a "no" is heard as "go", but rarely', () => {
  const share = hearings('No.', { noise: 0.5 }).filter((heard) => heard === 'Go.').length / TRIES;
  expect(share).toBeGreaterThan(0);
  expect(share).toBeLessThan(0.05);
});

test.each([
  'No, quiero cancelar a tiempo mi pedido 48213.',
  'Ich möchte die Bestellung W183 in Berlin stornieren, so bald es geht.',
  'Je voudrais changer mon adresse, on a déménagé.',
  '注文W183をキャンセルしてください。',
])('"%s" is left alone', (text) => {
  expect(new Set(hearings(text, { noise: 1 }))).toEqual(new Set([text]));
});
