import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StoredRun } from '../../src/store/stored-run';
import { loadSuite } from '../../src/suite/load';
import { shop } from '../support/shop';
import { workspace } from '../support/workspace';
import { attempt, casesOf } from './reader';
import { READERS } from './readers';
import { graded } from './samples';

test.each(Object.keys(READERS))(
  'damaged input to %s is read or refused by name',
  { tags: 'slow' },
  async (name) => {
    const reader = READERS[name];
    for (const file of Object.keys(reader.samples))
      expect(await attempt(reader, { file, mutations: [] }), file).toBe('read');
    const property = fc.asyncProperty(casesOf(reader), async (one) => {
      await attempt(reader, one);
    });
    await fc.assert(property, { seed: 1, numRuns: reader.beside ? 12 : 50 });
  },
);

test.each([
  ['a reading names no event', '"event":7', '"event":999', 16],
  ['a reading names a message', '"event":7', '"event":1', 16],
  ['a violation names no event', '"act":5', '"act":999', 35],
  ['the call that was read is lost', /^{"type":"result".*\n/m, '', 15],
])('a stored run is refused at the line where %s', async (_, sound, damaged, line) => {
  const dir = workspace({ 'run.jsonl': graded('played').replace(sound, damaged) });
  await expect(new StoredRun(join(dir, 'run.jsonl')).summary()).rejects.toThrow(
    `run.jsonl:${line}: this line, or one before it, is damaged`,
  );
});

test.each(['task', 'persona'])('the id of a %s may be a map that hides toString', async (kind) => {
  const dir = shop({}, { files: { [`b.${kind}.yaml`]: 'id: { toString: 1 }' } });
  const messages = (await loadSuite(dir)).findings.map(({ message }) => message);
  expect(messages).toContain('"id" must be text, but it is a map.');
});
