import { describe, expect, it, onTestFinished } from 'vitest';
import { wordSimilarity } from '../../../src/base/words/tokens';
import { readSessions } from '../../../src/formats/almanac/read';
import { casesOf, observe } from '../../../src/workflows/almanac/cases';
import { guessLocally } from '../../../src/workflows/almanac/evaluate';
import { strokeSimilarity } from '../../../src/workflows/almanac/scores';
import { rehearse } from '../../support/cli';
import { startModelServer, status } from '../../support/model-server';
import { workspace } from '../../support/workspace';
import { FINE, SHORT, sessionFiles, TROUBLE, times } from './support';

const evaluate = (files, ...flags) => rehearse(['almanac', 'eval', workspace(files), ...flags]);
const casesIn = (stem, rows) => casesOf(readSessions(workspace(sessionFiles(stem, rows))).sessions);

describe('figures', () => {
  const files = {
    ...sessionFiles('visible_data/a', [
      ...times(12, [['g', 'go on', FINE]]),
      ...times(10, [['f', 'huh', TROUBLE]]),
    ]),
    ...sessionFiles('notvisible_data/b', [...times(2, [['g', 'hi', 'figuring-out']]), ['f', 'hi']]),
  };

  it('scores the baselines overall, by role and by condition', async () => {
    const { code, json } = await evaluate(files, '--json');
    expect(code).toBe(0);
    expect(json).toMatchObject({ version: 1, sessions: 2, actions: 25 });
    expect(Object.keys(json.predictors)).toEqual(['local', 'local+labels', 'majority', 'previous']);
    // 12 clear, 10 resolving, and 2 figuring-out, which are too few for macro recall.
    expect(json.predictors.majority.team_goal).toMatchObject({
      accuracy: 12 / 24,
      macroRecall: 0.5,
      n: 24,
    });
    // Each person's first label falls back on "clear", which is wrong for two of the three.
    expect(json.predictors.previous.team_goal).toMatchObject({
      accuracy: 22 / 24,
      macroRecall: (1 + 0.9) / 2,
    });
    expect(json.byRole.guide.predictors.majority.team_goal.accuracy).toBe(12 / 14);
    expect(json.byRole.follower.predictors.majority.team_goal.accuracy).toBe(1);
    expect(json.byCondition['not visible']).toMatchObject({
      actions: 3,
      predictors: { previous: { team_goal: { macroRecall: null } } },
    });
  });

  it('prints a table, and says how it scores', async () => {
    const { stdout } = await evaluate(files);
    expect(stdout).toMatch(/^majority +50 \/ 50 +55 \/ 50 /m);
    expect(stdout).toMatch(
      /Role follower: 11 actions[\s\S]*Condition not visible[\s\S]*drawing: For each true draw/,
    );
  });

  it('measures words and strokes', () => {
    expect(wordSimilarity('Go left, left!', 'go left now please')).toBeCloseTo(4 / 7);
    // The cell is on the stroke, whose cells earn 3, 2, 1 and 0 of 12 against it.
    expect(strokeSimilarity('0,0', '0,0 0,1 0,2 0,3')).toBeCloseTo((2 * 0.5) / 1.5);
    expect(strokeSimilarity('', '0,0')).toBe(0);
  });
});

describe('what a predictor sees', () => {
  it.each(['none', 'labels'])(
    'predicts the same whatever the action and all later ones are, given %s',
    (given) => {
      const rows = times(3, SHORT);
      const guesses = (session) => [...guessLocally(casesIn('s', session), given).values()];
      const original = guesses(rows);
      for (const [at, [who]] of rows.entries()) {
        const changed = guesses([
          ...rows.slice(0, at),
          [who, 'huh?? im lost', 'figuring-out waiting waiting'],
          ['f', { reset: '' }, TROUBLE],
        ]);
        expect(changed[at]).toEqual(original[at]);
        expect(changed[at + 1]).not.toEqual(original[at + 1]);
      }
    },
  );

  it('hides the drawing from a guide who cannot see it', () => {
    const seen = (stem, at) =>
      observe(casesIn(stem, SHORT)[at], 'none').history.map(({ type }) => type);
    expect(seen('visible_data/s', 2)).toEqual(['message', 'draw']);
    expect(seen('notvisible_data/s', 2)).toEqual(['message']);
    expect(seen('notvisible_data/s', 3)).toEqual(['message', 'draw', 'message']);
  });
});

describe('a model', () => {
  const ANSWER = JSON.stringify({
    team_goal: 'clear',
    rationale: 'on track',
    next: { type: 'draw', content: '0,0 0,1' },
  });
  const ask = async (replies, files, ...flags) => {
    const server = await startModelServer({ mind: replies });
    onTestFinished(server.close);
    const result = await evaluate(
      files,
      '--model',
      'm',
      '--base-url',
      server.url,
      '--concurrency',
      '1',
      '--json',
      ...flags,
    );
    return { ...result, asked: server.requests.mind.map(({ messages }) => messages[1].content) };
  };
  const files = sessionFiles('s', SHORT);

  it('is asked with and without earlier labels and profile', async () => {
    const { json, stderr, asked } = await ask([ANSWER], {
      ...files,
      's_guide_profile.txt': 'A sailor.',
    });
    expect(stderr).toMatch(/^Making 24 calls to m at /);
    expect(json.predictors.model).toMatchObject({
      team_goal: { accuracy: 3 / 5 },
      partner_intent: { accuracy: 0 },
      next_action: { accuracy: 2 / 6 },
      drawing: { similarity: expect.closeTo((1 + 5 / 6) / 2), n: 2 },
      rationale: { similarity: 1, n: 5 },
    });
    const third = [2, 8, 14, 20].map((call) => asked[call]);
    expect(third.map((text) => [text.includes('"clear"'), text.includes('sailor')])).toEqual([
      [false, false],
      [true, false],
      [false, true],
      [true, true],
    ]);
    expect(third.join()).not.toMatch(/no wait|resolving/);
  });

  it('keeps to --limit and --given, and makes no call in a dry run', async () => {
    const limited = await ask([ANSWER], files, '--limit', '2', '--given', 'none');
    expect([
      limited.asked.length,
      limited.json.actions,
      limited.json.predictors.majority.next_action.n,
    ]).toEqual([2, 2, 2]);
    expect(await ask([ANSWER], files, '--dry-run')).toMatchObject({
      asked: [],
      json: { calls: 12 },
    });
  });

  it('counts nonsense as wrong, and leaves a failed call out', async () => {
    const { json } = await ask([ANSWER, 'No idea.', status(400), ANSWER], files, '--given', 'none');
    expect(json.model).toMatchObject({ failed: 1, unreadable: 1 });
    expect(json.predictors.model.team_goal).toMatchObject({ accuracy: 2 / 4, n: 4 });
  });

  it('says how many replies had no label, such as the form sent back unfilled', async () => {
    const server = await startModelServer({ mind: ['{"team_goal": "..."}', 'No idea.', ANSWER] });
    onTestFinished(server.close);
    const flags = ['--model', 'm', '--base-url', server.url, '--given', 'none'];
    const { stdout } = await evaluate(files, ...flags);
    expect(stdout).toContain('No label could be read in 2 of 6 replies.');
  });

  it('stops at a refused key', async () => {
    const { code, asked } = await ask([status(401)], files);
    expect([code, asked.length]).toEqual([2, 1]);
  });
});

it('still reports when a file is broken, and exits 2', async () => {
  const { code, json, stderr } = await evaluate(
    { ...sessionFiles('a', SHORT), ...sessionFiles('b', SHORT), 'b_guide_timeline.json': '' },
    '--json',
  );
  expect([code, json.sessions]).toEqual([2, 1]);
  expect(stderr).toContain('b_guide_timeline.json:1:1: The file is empty.');
});

it.each([
  [{}, [], 'There is no session at'],
  [sessionFiles('s', SHORT), ['--given', 'profile'], 'needs a profile'],
  [sessionFiles('s', SHORT), ['--given', 'lables'], 'Did you mean "labels"'],
  [
    sessionFiles('s', SHORT),
    ['--weights', 'package.json'],
    'is not a file from "rehearse almanac train"',
  ],
])('refuses bad input %#', async (files, flags, message) => {
  expect(await evaluate(files, ...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
