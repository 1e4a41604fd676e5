import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attempt, casesOf } from './reader';
import { READERS } from './readers';

test.each(Object.keys(READERS))('damaged input to %s is read or refused by name', async (name) => {
  const reader = READERS[name];
  for (const file of Object.keys(reader.samples))
    expect(await attempt(reader, { file, mutations: [] }), file).toBe('read');
  const property = fc.asyncProperty(casesOf(reader), async (one) => {
    await attempt(reader, one);
  });
  await fc.assert(property, { seed: 1, numRuns: reader.beside ? 20 : 60 });
});
