import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { eventsOf } from '../../../src/events/run';
import { readSessions } from '../../../src/formats/almanac/read';
import { actionsOf } from '../../../src/metrics/mind/actions';
import { readLabels } from '../../../src/metrics/mind/modelled';
import { predictionMessages } from '../../../src/metrics/mind/prompt';
import { outcomeOf } from '../../../src/metrics/verdict';
import { readCorrections, storeCorrection } from '../../../src/store/notes';
import { readRun } from '../../../src/store/runs';
import { importSessions } from '../../../src/workflows/almanac/import';
import { rehearse } from '../../support/cli';
import { strictShop } from '../../support/loop';
import { workspace } from '../../support/workspace';
import { FINE, SHORT, sessionFiles } from './support';

const almanac = async (cwd, ...args) =>
  (await rehearse(['almanac', ...args, '--json'], { cwd })).json;
const sessionsIn = (dir, folder) => readSessions(join(dir, folder)).sessions;
const untimed = ({ steps }) => steps.map(({ timestamp, ...step }) => step);

describe('sessions', () => {
  const files = sessionFiles('in/notvisible_data/s', SHORT);

  it("open as an ungraded run with a board and the participants' beliefs", async () => {
    const dir = workspace(files);
    const { run, problems } = importSessions(join(dir, 'in'), dir);
    const { header, episodes } = await readRun(dir, run);
    const episode = episodes.get('s');
    expect([problems, header.recorded.format]).toEqual([[], 'almanac']);
    expect(episode.started.board).toEqual({ guide: 'agent', visible: false });
    expect(outcomeOf(episode)).toMatchObject({ verdict: 'ungraded', goalAchieved: null });
    const actions = actionsOf(episode.events);
    expect(actions).toMatchObject(sessionsIn(dir, 'in')[0].steps.map(({ action }) => action));
    const beliefs = eventsOf(episode.events, 'belief');
    expect(beliefs.map(({ action }) => action)).toEqual(
      actions.slice(0, 5).map(({ event }) => event),
    );
    expect(beliefs[3]).toMatchObject({ source: 'participant', self_reasoning: 'repairing' });
  });

  it('come back the same from a folder and through a run', async () => {
    const dir = workspace(files);
    await almanac(dir, 'export', 'in', '--out', 'copy');
    expect(sessionsIn(dir, 'copy')).toEqual(sessionsIn(dir, 'in'));
    await almanac(dir, 'open', 'in');
    await almanac(dir, 'export', '--out', 'out');
    expect(sessionsIn(dir, 'out').map(untimed)).toEqual(sessionsIn(dir, 'in').map(untimed));
  });

  it('become the very requests and answers of a model predictor, and are not overwritten', async () => {
    const dir = workspace(files);
    await almanac(dir, 'export', 'in', '--out', 'tune.jsonl');
    const lines = readFileSync(join(dir, 'tune.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).messages);
    const history = [{ by: 'guide', type: 'message', content: 'go right 2' }];
    const asked = predictionMessages({ by: 'follower', history, visible: false });
    expect(lines).toHaveLength(5);
    expect(lines[1].slice(0, 2)).toEqual(asked.map(({ role, text }) => ({ role, content: text })));
    const answer = JSON.parse(lines[1][2].content);
    expect(readLabels(answer)).toEqual(sessionsIn(dir, 'in')[0].steps[1].labels);
    expect(answer.next).toEqual({ type: 'draw', content: '0,0 0,1' });
    expect((await almanac(dir, 'export', 'in', '--out', 'tune.jsonl')).error).toContain(
      'is there already',
    );
    expect((await almanac(dir, 'export', 'in', '--out', 'tune.jsonl', '--force')).labelled).toBe(5);
  });

  it("put a correction before a self-report, label by label, and keep a model's prediction back", async () => {
    const label_sources = {
      team_goal: 'afterwards',
      partner_intent: 'afterwards',
      self_reasoning: 'model',
    };
    const dir = workspace(sessionFiles('in/s', [['g', 'hi', FINE, { label_sources }]]));
    const { run } = await almanac(dir, 'open', 'in');
    storeCorrection(dir, { run, episode: 's', action: 1, labels: { team_goal: 'resolving' } });
    const { stdout } = await rehearse(['almanac', 'export', '--out', 'out'], { cwd: dir });
    expect(stdout).toContain(
      'Labels: 1 corrected in the panel, 1 self-reported afterwards (model-labelled).',
    );
    expect(sessionsIn(dir, 'out')[0].steps[0].labels).toEqual({
      team_goal: 'resolving',
      partner_intent: 'understood',
      rationale: 'on track',
    });
    const all = await almanac(dir, 'export', '--out', 'all', '--predictions');
    expect(all.labelSources).toEqual({ user: 1, afterwards: 1, model: 1 });
    const again = await almanac(dir, 'open', 'out');
    expect((await readCorrections(dir)).at(-1)).toMatchObject({
      run: again.run,
      labels: { team_goal: 'resolving' },
    });
  });
});

it('has nothing to tune on in a run with no labels, with predictions or without', async () => {
  const { dir, cli } = await strictShop();
  await cli('run');
  expect((await almanac(dir, 'export', '--out', 'none.jsonl', '--predictions')).error).toContain(
    'No action has a label',
  );
});

it('exports support episodes that eval, train and open can read', async () => {
  const dir = workspace({}, 'examples/parcels');
  const { json: played } = await rehearse(['run', '--json'], { cwd: dir });
  const { sessions, actions, labelled, labelSources } = await almanac(
    dir,
    'export',
    '.',
    '--out',
    'out',
    '--predictions',
  );
  expect([sessions, labelSources]).toEqual([played.episodes.length, { 'stand-in': 3 * labelled }]);
  const scored = await almanac(dir, 'eval', 'out');
  expect(Object.keys(scored.byRole).sort()).toEqual(['agent', 'customer']);
  expect(scored.predictors.local.rationale.n).toBe(labelled);
  expect(await almanac(dir, 'train', 'out', '--out', 'w.json')).toMatchObject({
    heldOut: { actions },
    problems: [],
  });

  const calls = async (run) =>
    [...(await readRun(dir, run)).episodes.values()]
      .flatMap(({ events }) => actionsOf(events).map(({ by, content }) => `${by} ${content}`))
      .sort();
  expect(await calls((await almanac(dir, 'open', 'out')).run)).toEqual(await calls(played.run));
});
