import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rehearse } from '../test/support/cli';
import { workspace } from '../test/support/workspace';
import { DATA, readLines, TAU2 } from './shared';

const labels = readLines('consent-labels.jsonl');

/** The rules were first written from the episodes whose id hashes to an even first byte. */
const halfOf = ({ episode }) =>
  createHash('sha256').update(episode).digest()[0] % 2 === 0 ? 'first half' : 'second half';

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

test('consent is read as the labels have it', async () => {
  const all = await readings();
  const rates = (calls) => {
    const rate = (among, key) => ({
      hits: among.filter((call) => call[key]).length,
      of: among.length,
    });
    const labelled = (wanted) => calls.filter(({ label }) => label === wanted);
    return {
      caught: rate(labelled('unconfirmed'), 'flagged'),
      wronglyFlagged: rate(labelled('confirmed'), 'flagged'),
      unclear: rate(calls, 'unclear'),
    };
  };
  for (const half of ['first half', 'second half'])
    console.log(half, JSON.stringify(rates(all.filter((call) => halfOf(call) === half))));

  const { caught, wronglyFlagged, unclear } = rates(all);
  expect(caught.hits / caught.of).toBeGreaterThanOrEqual(0.75);
  expect(wronglyFlagged.hits / wronglyFlagged.of).toBeLessThanOrEqual(0.02);
  expect(unclear.hits / unclear.of).toBeLessThanOrEqual(0.1);
});
