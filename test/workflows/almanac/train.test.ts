import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { rehearse } from '../../support/cli';
import { workspace } from '../../support/workspace';
import { FINE, SHORT, sessionFiles, TROUBLE, times } from './support';

const almanac = (cwd, ...args) => rehearse(['almanac', ...args, '--json'], { cwd });
const train = (cwd, ...flags) => almanac(cwd, 'train', '.', '--out', 'w.json', ...flags);

/** These people think the opposite of what the defaults expect: an "ok" means trouble. */
const CONTRARY = times(15, [
  ['f', 'ok'],
  ['g', 'on', TROUBLE],
  ['f', 'a'],
  ['f', 'b'],
  ['f', 'c'],
  ['g', 'on', FINE],
]);

it('learns what holds across sessions, and gives eval its weights', async () => {
  const dir = workspace(
    Object.assign({}, ...['a', 'b', 'c'].map((stem) => sessionFiles(stem, CONTRARY))),
  );
  const { folds, predictors } = (await train(dir)).json.heldOut;
  expect(folds.toSorted()).toEqual([['a'], ['b'], ['c']]);
  expect(predictors.trained.team_goal.macroRecall).toBeGreaterThan(0.9);
  expect(predictors.defaults.team_goal.macroRecall).toBeLessThanOrEqual(0.5);
  expect(predictors.majority.team_goal.macroRecall).toBe(0.5);

  const { json } = await almanac(dir, 'eval', '.', '--weights', 'w.json');
  expect(json.predictors.local.team_goal.macroRecall).toBeGreaterThan(0.9);
  expect(json.predictors.defaults).toEqual(predictors.defaults);
});

it('never scores a session with weights that saw it', async () => {
  const always = (labels) => times(40, [['g', 'on', labels]]);
  const dir = workspace({
    ...sessionFiles('a', always(FINE)),
    ...sessionFiles('b', always(TROUBLE)),
  });
  expect((await train(dir)).json.heldOut.predictors.trained.team_goal.accuracy).toBe(0);
});

it('gives the same file for the same seed, and validates nothing with one session', async () => {
  const dir = workspace(sessionFiles('a', CONTRARY));
  const weights = async (seed) => {
    expect((await train(dir, '--seed', seed)).json.heldOut).toBeNull();
    return readFileSync(join(dir, 'w.json'), 'utf8');
  };
  const first = await weights('1');
  expect(await weights('1')).toBe(first);
  expect(await weights('2')).not.toBe(first);
});

it('refuses to overwrite what is not weights, and to train on no labels', async () => {
  const taken = workspace({ ...sessionFiles('a', SHORT), 'w.json': 'notes' });
  expect((await train(taken)).json.error).toContain('w.json is there already');
  expect((await train(workspace(sessionFiles('a', [['g', 'hi']])))).json.error).toContain(
    'nothing to train on',
  );
});
