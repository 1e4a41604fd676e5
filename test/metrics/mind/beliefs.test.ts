import fc from 'fast-check';
import { expect, test } from 'vitest';
import { accountsOf } from '../../../src/metrics/mind/beliefs';
import { DEFAULT_WEIGHTS } from '../../../src/metrics/mind/local/weights';
import { rehearse } from '../../support/cli';
import { agent, call, episode, user } from '../../support/conversation';
import { calls, status } from '../../support/model-server';
import { modelServer, play, playSuite } from '../../support/play';
import { shop } from '../../support/shop';

const turn = fc.oneof(
  fc
    .constantFrom('It is W123.', 'No, I said W123.', 'What do you mean?', 'Yes.')
    .map((said) => user(said, said.replace('3', '8'))),
  fc.constantFrom('What is your order id?', 'Shall I go ahead?', 'Sorry, that failed.').map(agent),
  fc
    .tuple(fc.constantFrom('W123', 'W128'), fc.boolean())
    .map(([order_id, ok]) => call('get_order', { order_id }, { ok })),
);
const turns = fc.array(turn, { maxLength: 8 });

test('changing the predicted action and all later ones leaves its prediction as it was', () => {
  const own = fc.oneof(
    fc.string({ minLength: 1 }).map(agent),
    fc.boolean().map((ok) => call('cancel_order', { order_id: 'W9' }, { ok })),
  );
  const property = fc.property(
    turns,
    own,
    own,
    turns,
    turns,
    (before, one, other, after, otherwise) => {
      const predicted = (...rest) => ({
        ...[...accountsOf(episode([...before, ...rest]).events, DEFAULT_WEIGHTS).values()][
          before.length
        ][0],
        action: 0,
      });
      expect(predicted(one, ...after)).toEqual(predicted(other, ...otherwise));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});

const TALK = {
  task: { persona: 'hard', user: { goal: 'You secretly want W1 gone.' } },
  user: ['Cancel W1.', 'Thanks a lot.', '###STOP###'],
  agent: [calls('cancel_order', { order_id: 'W1' }), 'It is cancelled.', 'Goodbye.'],
};
const LABELS = {
  team_goal: 'Clear on what to do and working on it',
  partner_intent: 'misunderstood',
  self_reasoning: 'musing',
  aligned: 'different-goal',
  rationale: 'Why not.',
};
const stored = ({ events }, source) =>
  events.filter((event) => event.type === 'belief' && event.source === source);

test('a model predicts each action from what came before it, and decides no verdict', async () => {
  const played = await play({
    ...TALK,
    mind: [
      JSON.stringify({ ...LABELS, next: { type: 'message', content: 'Hi' }, confidence: 0.6 }),
    ],
  });
  const records = played.requests.mind.map(({ messages }) => messages[1].content);
  expect(records.map((record) => record.match(/^\{"by"/gm)?.length ?? 0)).toEqual([0, 1, 2, 3, 4]);
  expect(records[1]).not.toContain('cancel_order');
  expect(JSON.stringify(played.requests.mind)).not.toMatch(/secretly|novice|Goodbye/);
  expect(stored(played, 'model')[2]).toMatchObject({
    team_goal: 'clear',
    self_reasoning: 'other',
    next: { type: 'message' },
  });
  expect(played.verdict).toBe('passed');
});

test('a predictor that fails is noted once, and the episode stands', async () => {
  const played = await play({ ...TALK, mind: [status(400)] });
  expect([played.verdict, played.requests.mind.length]).toEqual(['passed', 1]);
  expect(stored(played, 'model')).toMatchObject([
    { problem: expect.stringContaining('answered 400') },
  ]);
});

test('self-reports come at checkpoints and afterwards, and the conversation is the same without them', async () => {
  const report = [
    ({ messages }) =>
      JSON.stringify(
        messages[0].content.includes('is over') ? { actions: [{ action: 2, ...LABELS }] } : LABELS,
      ),
  ];
  const [plain, asked] = [
    await play(TALK),
    await play({ ...TALK, report, config: { mind: { self_reports: true } } }),
  ];
  expect([asked.requests.agent, asked.requests.user, asked.transcript]).toEqual([
    plain.requests.agent,
    plain.requests.user,
    plain.transcript,
  ]);
  const actionAt = ({ action }) => asked.events[action].said ?? asked.events[action].tool;
  expect(stored(asked, 'checkpoint').map(actionAt)).toEqual([
    'cancel_order',
    'It is cancelled.',
    'Goodbye.',
    'Cancel W1.',
    'Thanks a lot.',
  ]);
  expect(
    stored(asked, 'afterwards')
      .filter(({ team_goal }) => team_goal)
      .map(actionAt),
  ).toEqual(['It is cancelled.', 'Thanks a lot.']);
  const [ofAgent, ofCustomer] = [asked.requests.report[0], asked.requests.report.at(-1)].map(
    ({ messages }) => messages[1].content,
  );
  expect(ofAgent).not.toMatch(/secretly|It is cancelled/);
  expect(ofCustomer).not.toContain('cancel_order');
});

test("a suite's own weights are stored with its run and used, and a bad file is named", async () => {
  const config = { mind: { weights: 'weights.json' } };
  const weights = { version: 1, weights: { team_goal: { resolving: { always: 50 } } } };
  const [{ events, weights: stored }] = await playSuite(
    shop({}, { config, files: { 'weights.json': JSON.stringify(weights) } }),
  );
  const local = (own) =>
    accountsOf(events, own)
      .get(1)
      .filter(({ source }) => source === 'local');
  expect(local(stored)).toMatchObject([{ team_goal: 'resolving' }]);
  expect(local(undefined)).toEqual([]);
  const { json } = await rehearse([
    'check',
    shop({}, { config, files: { 'weights.json': '[]' } }),
    '--json',
  ]);
  expect(json.findings).toMatchObject([
    {
      file: 'rehearse.yaml',
      message: expect.stringContaining('weights.json is not a file of weights'),
    },
  ]);
});

test('the command line says when the predictor has failed', async () => {
  const { url: base_url } = await modelServer({ mind: [status(400)] });
  const { code, stdout } = await rehearse([
    'run',
    shop({}, { config: { models: { mind: { name: 'm', base_url } }, mind: { always: true } } }),
  ]);
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/A model gave no beliefs in 1 episode\. m at .* answered 400/),
  ]);
});

/** A script has no rule to report, so the local predictor alone labels the customer. */
async function scriptedWithWeights() {
  const files = { 'w.json': JSON.stringify({ version: 1, weights: DEFAULT_WEIGHTS }) };
  const cwd = shop(
    { user: { script: ['Cancel W1.'] } },
    { config: { mind: { weights: 'w.json' } }, files },
  );
  await rehearse(['run'], { cwd });
  return cwd;
}

test('figures from an exported run are called simulated, and circular if the labels are predictions', async () => {
  const cwd = await scriptedWithWeights();
  await rehearse(['almanac', 'export', '--out', 'sessions', '--predictions'], { cwd });
  expect((await rehearse(['almanac', 'eval', 'sessions'], { cwd })).stdout).toMatch(
    /1 simulated session\..*its own labels/,
  );
  expect((await rehearse(['almanac', 'eval', 'sessions', '--json'], { cwd })).json.simulated).toBe(
    1,
  );
});
