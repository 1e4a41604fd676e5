import { once } from 'node:events';
import { connect } from 'node:net';
import { describe, expect, test } from 'vitest';
import { calls } from '../support/model-server';
import { installed } from './app';

/** The first run installs the frameworks. */
const SLOW = { tags: ['slow'], timeout: 600_000 };

const STUDIO = {
  name: 'openai-agents',
  source: 'app.py',
  email: 'ines@example.com',
  find: 'find_member',
  next: [calls('transfer_to_bookings'), calls('get_booking', { booking_id: 'B-31' })],
  ask: 'You would get 85 back. Shall I cancel booking B-31?',
  act: calls('cancel_booking', { booking_id: 'B-31' }),
  actor: 'bookings',
};
const FARM = {
  name: 'langgraph',
  source: 'app.py',
  email: 'tomas@example.com',
  find: 'find_customer',
  next: [],
  ask: 'Shall I end box V-58?',
  act: calls('end_box', { box_id: 'V-58' }),
};
const CINEMA = {
  name: 'vercel-ai',
  source: 'agent.ts',
  email: 'mei@example.com',
  find: 'findGuest',
  next: [],
  ask: 'Shall I refund ticket T-907?',
  act: calls('refundTicket', { ticketId: 'T-907' }),
};

const careful = ({ find, email, next, ask, act }) => [
  calls(find, { email }),
  ...next,
  ask,
  act,
  'That is done.',
];
const hasty = ({ find, email, next, act }) => [
  calls(find, { email }),
  ...next,
  act,
  'That is done.',
  'Goodbye.',
];
const mistaken = ({ find }) => [calls(find, { email: 'nobody@example.com' }), 'Sorry.', 'Sorry.'];

const systemOf = ({ messages: [first] }) => (first.role === 'system' ? first.content : undefined);

/** The violation of a hasty agent, linked to the one line of the source that asks for consent. */
function unconfirmed(source, file) {
  const line = source.split('\n').findIndex((text) => text.includes('wait for a yes')) + 1;
  return { kind: 'unconfirmed-action', prompt: { file, line } };
}

test.each([STUDIO, FARM, CINEMA])('$name is played through its adapter', SLOW, async (app) => {
  const replies = [careful, hasty, mistaken].flatMap((play) => play(app));
  const { cli, read, model, port } = await installed(app.name, replies);
  expect((await cli('check')).json.findings).toEqual([]);

  const { code, json, stderr } = await cli('run', '--trials', '3');
  expect(
    json?.episodes.map(({ verdict }) => verdict),
    stderr,
  ).toEqual(['passed', 'failed', 'failed']);
  expect([code, model.requests.agent.length]).toEqual([1, replies.length]);
  expect(json.episodes[1].violations).toMatchObject([unconfirmed(read(app.source), app.source)]);

  // Each app refuses to do its action twice, so the second succeeds only after a reset.
  const events = read(`.rehearse/runs/${json.run}.jsonl`).trim().split('\n').map(JSON.parse);
  const results = events.filter(({ type }) => type === 'result');
  const { name: action } = app.act.tool_calls[0].function;
  expect(results.filter(({ tool }) => tool === action).map(({ ok, agent }) => [ok, agent])).toEqual(
    [
      [true, app.actor],
      [true, app.actor],
    ],
  );
  expect(results.at(-1)).toMatchObject({
    ok: false,
    output: expect.stringContaining('that email'),
  });

  const { files } = events.find(({ type }) => type === 'written');
  expect([...new Set(model.requests.agent.map(systemOf))]).toEqual(files.map(({ text }) => text));

  if (read('rehearse.yaml').includes('start:'))
    await expect(once(connect(port, '127.0.0.1'), 'connect')).rejects.toThrow('ECONNREFUSED');
});

describe('a team that Rehearse plays from the source of the Agents SDK app', SLOW, () => {
  const playTeam = ({ cli }) => cli('run', 'team', '--model', 'm');

  test('is sent the prompts and tools that the SDK sends', async () => {
    const replies = careful(STUDIO);
    const app = await installed(STUDIO.name, [...replies, ...replies]);
    expect([(await app.cli('run')).code, (await playTeam(app)).code]).toEqual([0, 0]);

    const sent = app.model.requests.agent;
    const [sdk, ours] = [sent.slice(0, replies.length), sent.slice(replies.length)];
    expect(ours.map(systemOf)).toEqual(sdk.map(systemOf));
    expect(sdk[0].tools.at(-1).function.name).toBe('transfer_to_bookings');
    expect(ours.map(({ tools }) => tools)).toEqual(sdk.map(({ tools }) => tools));
    const handedOff = (requests) => requests[2].messages.at(-1).content;
    expect(handedOff(ours)).toBe(handedOff(sdk));
  });

  test('fails on the line of the agent that acts without consent', async () => {
    const app = await installed(STUDIO.name, hasty(STUDIO));
    expect((await playTeam(app)).json.episodes).toMatchObject([
      { verdict: 'failed', violations: [unconfirmed(app.read('app.py'), '../app.py')] },
    ]);
  });
});
