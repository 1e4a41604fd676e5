import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadSuite } from '../../src/suite/load';
import { shop } from '../support/shop';
import { attempt, casesOf } from './reader';
import { READERS } from './readers';

test.each(Object.keys(READERS))('damaged input to %s is read or refused by name', async (name) => {
  const reader = READERS[name];
  for (const file of Object.keys(reader.samples))
    expect(await attempt(reader, { file, mutations: [] }), file).toBe('read');
  const property = fc.asyncProperty(casesOf(reader), async (one) => {
    await attempt(reader, one);
  });
  await fc.assert(property, { seed: 1, numRuns: reader.beside ? 12 : 50 });
});

test.each(['task', 'persona'])('the id of a %s may be a map that hides toString', async (kind) => {
  const dir = shop({}, { files: { [`b.${kind}.yaml`]: 'id: { toString: 1 }' } });
  const messages = (await loadSuite(dir)).findings.map(({ message }) => message);
  expect(messages).toContain('"id" must be text, but it is a map.');
});
