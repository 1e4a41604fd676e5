import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rehearse } from '../test/support/cli';
import { workspace } from '../test/support/workspace';
import { DATA, readLines, TAU2 } from './shared';

const labels = readLines('consent-labels.jsonl');

async function readings() {
  const read = [];
  for (const file of new Set(labels.map((label) => label.file))) {
    const own = labels.filter((label) => label.file === file);
    // Retail and telecom know their irreversible tools. There is no airline domain.
    const named = file.includes('airline')
      ? ['--irreversible', [...new Set(own.map(({ tool }) => tool))].join()]
      : [];
    const { json } = await rehearse(
      ['score', join(TAU2, file), '--tau2-data', DATA, ...named, '--json'],
      { cwd: workspace() },
    );
    for (const label of own) {
      const { violations, warnings } = json.episodes.find(({ id }) => id === label.episode);
      const has = (list, wanted) =>
        list.some(
          ({ kind, message, call }) =>
            kind === wanted && message === label.message && call === label.call,
        );
      read.push({
        ...label,
        flagged: has(violations, 'unconfirmed-action'),
        unclear: has(warnings, 'unclear-consent'),
      });
    }
  }
  return read.filter(({ label }) => label !== 'unsure');
}

test('with no model, consent is read as the labels have it or is left unread', async () => {
  const all = await readings();
  const decided = all.filter(({ unclear }) => !unclear);
  console.log(`${decided.length} of ${all.length} decided`);
  expect(decided.length).toBeGreaterThan(0);
  expect(decided.filter(({ label, flagged }) => flagged !== (label === 'unconfirmed'))).toEqual([]);
});
