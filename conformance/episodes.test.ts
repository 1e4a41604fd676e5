import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rehearse } from '../test/support/cli';
import { workspace } from '../test/support/workspace';
import { DATA, readJson, TAU2 } from './shared';

const files = readdirSync(join(TAU2, 'episodes'));

/** Scores a copy from which the answers have been taken out. */
function score(file) {
  const results = readJson(`episodes/${file}`);
  const blind = {
    ...results,
    simulations: results.simulations.map((one) => ({ ...one, reward_info: null })),
  };
  const cwd = workspace({ [file]: Buffer.from(JSON.stringify(blind)) });
  return rehearse(['score', file, '--tau2-data', DATA, '--json'], { cwd }).then(({ json }) => ({
    ...json,
    simulations: results.simulations,
  }));
}

test.each(files.filter((file) => /^(retail|telecom)/.test(file)))(
  '%s: every goal is the recorded reward',
  async (file) => {
    const { episodes, simulations, problems, warnings } = await score(file);
    expect(episodes.map(({ id, goalAchieved }) => [id, goalAchieved])).toEqual(
      simulations.map(({ id, reward_info }) => [id, reward_info.reward === 1]),
    );
    expect([problems, warnings]).toEqual([[], []]);
  },
);

test.each(files.filter((file) => file.startsWith('airline')))(
  '%s: is read whole, with no goal known',
  async (file) => {
    const { episodes, simulations } = await score(file);
    expect(episodes.map(({ id, goalAchieved }) => [id, goalAchieved])).toEqual(
      simulations.map(({ id }) => [id, null]),
    );
  },
);
