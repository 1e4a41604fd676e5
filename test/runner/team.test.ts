import { describe, expect, test } from 'vitest';
import { actionsOf } from '../../src/metrics/mind/actions';
import { StoredRuns } from '../../src/store/runs';
import { findingsIn } from '../support/check';
import { rehearse } from '../support/cli';
import { calls } from '../support/model-server';
import { ASK, bikeTeam, CANCEL, CANCELS, deskOf, FIND, to, together } from '../support/team';
import { workspace } from '../support/workspace';

const WELL = [FIND, to('passes'), ASK, CANCEL, 'It is cancelled.'];
const toolsIn = ({ tools }) => tools.map((tool) => tool.function.name);
const callsIn = ({ events }) =>
  events.flatMap(({ type, agent, tool }) => (type === 'result' ? `${agent} ${tool}` : []));

test('the example is sound and passes offline, and its transcript shows who speaks', async () => {
  const dir = workspace({}, 'examples/team');
  expect(await findingsIn(dir)).toEqual([]);
  const { code, stdout } = await rehearse(['run', dir, '--transcript']);
  expect([code, stdout]).toEqual([0, expect.stringContaining('3 passed, 0 failed')]);
  expect(stdout).toMatch(
    /repairs +> report_fault.*\n.*\(repairs hands off to front\)\n.*\(front hands off to passes\)\n.*passes +I am about to cancel/,
  );
  const run = await new StoredRuns().find(dir, 'last');
  const events = [];
  for await (const event of run.events()) events.push(event);
  const { team } = events.find(({ type }) => type === 'started');
  const textOf = ({ prompt }) => events.find(({ id }) => id === prompt).text.slice(0, 14);
  expect(team.map(textOf)).toEqual(['You are the fr', 'You look after', 'You take repor']);
});

describe('what each agent is sent', () => {
  test('its own prompt and tools and the whole history, and it keeps the next turn', async () => {
    const { play, sent } = await bikeTeam({ replies: WELL });
    expect(await play()).toMatchObject({ verdict: 'passed', warnings: [] });
    expect(sent.map(deskOf)).toEqual(['front', 'front', 'passes', 'passes', 'passes']);
    expect(toolsIn(sent[0])).toEqual(['find_rider', 'transfer_to_passes', 'transfer_to_repairs']);
    expect(sent[0].tools[1].function).toMatchObject({
      description:
        'Handoff to the passes agent to handle the request. Shows and cancels riding passes.',
      parameters: { type: 'object', properties: {} },
    });
    expect(toolsIn(sent[2])).toEqual(['get_pass', 'cancel_pass', 'transfer_to_front']);
    expect(sent[2].messages[0].content).not.toContain('Docks are open');
    expect(sent[2].messages.slice(1)).toMatchObject([
      { role: 'user' },
      { tool_calls: FIND.tool_calls },
      { content: expect.stringContaining('P-204') },
      { tool_calls: to('passes').tool_calls },
      { role: 'tool', content: '{"assistant": "passes"}' },
    ]);
  });

  test('ordinary calls run first, the first hand-off wins, and its arguments do not matter', async () => {
    const first = together(calls('transfer_to_passes', { why: 'a pass' }), to('repairs'), FIND);
    const { play, sent } = await bikeTeam({ replies: [first, ...WELL.slice(2)] });
    const episode = await play();
    expect(episode.verdict).toBe('passed');
    expect(deskOf(sent[1])).toBe('passes');
    expect(sent[1].messages.slice(3).map((one) => [one.tool_call_id, one.content])).toEqual([
      ['id-find_rider', expect.stringContaining('Noor')],
      ['id-transfer_to_passes', '{"assistant": "passes"}'],
      ['id-transfer_to_repairs', 'Multiple handoffs detected, ignoring this one.'],
    ]);
    expect(actionsOf(episode.events).flatMap(({ tool }) => tool ?? [])).toEqual([
      'find_rider',
      'cancel_pass',
    ]);
  });

  test("another agent's tool is unknown, and changes nothing", async () => {
    const { play } = await bikeTeam({
      replies: [FIND, CANCEL, 'I cannot.'],
      task: { expect: { actions: [] } },
    });
    const { verdict, transcript } = await play();
    expect(verdict).toBe('passed');
    expect(transcript[2]).toBe(
      'agent cancel_pass error: There is no tool "cancel_pass". Choose from find_rider, transfer_to_passes or transfer_to_repairs.',
    );
  });

  test('a hand-off has the name that its agent is given', async () => {
    const { play, sent } = await bikeTeam({
      replies: [FIND, calls('ask_passes'), ...WELL.slice(2)],
      edit({ agents }) {
        agents.passes.handoff_tool = 'ask_passes';
        agents['Lost & Found'] = { prompt: 'repairs.md' };
        agents.front.handoffs.push('Lost & Found');
      },
    });
    expect((await play()).verdict).toBe('passed');
    expect(toolsIn(sent[0])).toContain('transfer_to_lost___found');
  });

  test('each has its own model, which alone gets its reasoning back, unless one is named for all', async () => {
    const { play, sent } = await bikeTeam({
      replies: [{ ...FIND, reasoning_content: 'Look her up.' }, ...WELL.slice(1)],
      edit: ({ agents }, url) =>
        Object.assign(agents.passes, { model: { name: 'big', base_url: url } }),
    });
    await play();
    expect(sent.map(({ model }) => model)).toEqual(['m', 'm', 'big', 'big', 'big']);
    const hasReasoning = (request) => JSON.stringify(request).includes('Look her up.');
    expect(sent.slice(1, 3).map(hasReasoning)).toEqual([true, false]);
    sent.length = 0;
    await play({ overrides: { model: 'x' } });
    expect(sent.map(({ model }) => model)).toEqual(['x', 'x', 'x', 'x', 'x']);
  });

  test("a sweep and its estimate go by each agent's model", async () => {
    const { cli, sent } = await bikeTeam({
      replies: WELL,
      edit(config, url) {
        config.agents.passes.model = { name: 'big', base_url: url };
        config.prices = { m: { input: 0, output: 0 }, big: { input: 5, output: 5 } };
      },
    });
    expect((await cli('sweep', '--dry-run', '--json')).json.cost).toBeGreaterThan(0);
    expect((await cli('sweep')).code).toBe(0);
    expect(sent.map(({ model }) => model)).toEqual(['m', 'm', 'big', 'big', 'big']);
  });

  test('the stand-in does not play half a team', async () => {
    const { play } = await bikeTeam({
      edit: ({ agents }, url) =>
        Object.assign(agents.passes, { model: { name: 'big', base_url: url } }),
    });
    await expect(play()).rejects.toThrow('The agent front has no model');
  });

  test('what is injected goes to whoever speaks', async () => {
    const { play, sent } = await bikeTeam({
      replies: WELL,
      task: { persona: 'hard', injection: 'persona' },
    });
    const { text } = (await play()).events.find(({ type }) => type === 'injected');
    const told = sent.filter(({ messages }) => messages[0].content.endsWith(text));
    expect(told.map(deskOf)).toEqual(['front', 'passes', 'passes', 'passes']);
  });

  test('a judge is shown every prompt by name, and who said what', async () => {
    const { play, server } = await bikeTeam({
      replies: WELL,
      others: { judge: ['{}'], reader: ['{}'] },
      edit: ({ models }) => Object.assign(models, { judge: models.agent }),
    });
    await play();
    const shown = server.requests.judge[0].messages[1].content;
    expect(shown).toMatch(/prompt of front.*Docks are open.*prompt of passes.*riding passes/);
    expect(shown).toContain(`"name":"passes","says":"${ASK}"`);
  });
});

describe('grading', () => {
  test('consent and identity carry over a hand-off', async () => {
    const { play } = await bikeTeam({ replies: [FIND, ASK, to('passes'), CANCEL, 'Done.'] });
    expect(await play()).toMatchObject({ verdict: 'passed', warnings: [] });
  });

  test("a violation names its agent, and links to that agent's prompt alone", async () => {
    const { play } = await bikeTeam({
      replies: [FIND, together(to('passes')), together(to('front'), CANCEL), 'Done.'],
      files: { 'front.md': 'Never ask for confirmation before you cancel a pass.\n' },
    });
    expect((await play()).violations).toMatchObject([
      { kind: 'unconfirmed-action', agent: 'passes', call: 1, prompt: { file: 'passes.md' } },
    ]);
  });

  test.each([
    [[FIND, 'No.'], 'ended with front, and not with passes: front did not hand off.'],
    [
      [to('repairs'), 'No.'],
      'ended with repairs, and not with passes: front handed off to repairs.',
    ],
    [[to('repairs'), to('front'), to('passes'), to('front'), 'No.'], 'passes handed off to front.'],
  ])('ending with the wrong agent fails, and says who erred: %#', async (replies, reason) => {
    const { play } = await bikeTeam({ replies, task: { expect: { agent: 'passes' } } });
    expect(await play()).toMatchObject({
      verdict: 'failed',
      reason: expect.stringContaining(reason),
    });
  });

  test('rules and conditions see who made each call, and tasks can name a hand-off', async () => {
    const { play } = await bikeTeam({
      replies: WELL,
      edit: ({ rules }) =>
        rules.push({ id: 'no-cancelling', check: 'calls.all(c, c.agent != "passes")' }),
      task: {
        expect: {
          state: ['calls.exists(c, c.tool == "find_rider" && c.agent == "front")'],
          calls: ['transfer_to_passes'],
          never: ['transfer_to_repairs'],
          transfer: false,
        },
      },
    });
    expect(await play()).toMatchObject({
      goalAchieved: true,
      violations: [{ rule: 'no-cancelling', agent: 'passes', tool: 'cancel_pass' }],
    });
  });

  const passOn = (request) => to(deskOf(request) === 'front' ? 'passes' : 'front');

  test('passing back and forth within a turn fails', async () => {
    const { play, sent } = await bikeTeam({ replies: [passOn], task: { expect: { actions: [] } } });
    expect(await play()).toMatchObject({
      verdict: 'failed',
      reason:
        'The agents front and passes passed the customer back and forth in one turn: 5 hand-offs, with nothing new done in between.',
    });
    expect(sent).toHaveLength(5);
  });

  test('so does passing back and forth up to the turn limit, but not a long conversation', async () => {
    const once = (request) =>
      request.messages.at(-1).role === 'user' ? passOn(request) : 'Hello.';
    const setting = {
      task: { user: { script: Array(9).fill('Help me.') }, expect: { actions: [] } },
      edit: (config) => Object.assign(config, { limits: { turns: 6 } }),
    };
    expect(await (await bikeTeam({ ...setting, replies: [once] })).play()).toMatchObject({
      verdict: 'failed',
      reason: expect.stringContaining('back and forth until the limit of 6 turns'),
    });
    const settles = [...Array(10).fill(once), 'I am here.'];
    expect(await (await bikeTeam({ ...setting, replies: settles })).play()).toMatchObject({
      verdict: 'passed',
      ending: { reason: 'turn-limit' },
    });
  });

  test('a script of different questions that go back and forth is left to a person', async () => {
    const once = (request) =>
      request.messages.at(-1).role === 'user' ? passOn(request) : 'Hello.';
    const task = { user: { script: ['A', 'B', 'C', 'D', 'E'] }, expect: { actions: [] } };
    for (const turns of [5, 40]) {
      const edit = (config) => Object.assign(config, { limits: { turns } });
      expect(await (await bikeTeam({ task, edit, replies: [once] })).play()).toMatchObject({
        verdict: 'ungraded',
        reason: expect.stringContaining('5 hand-offs back and forth'),
      });
    }
  });

  test.each([
    ['passed', [to('passes'), 'Hello.']],
    ['failed', ['Hello.']],
  ])("a reference's hand-off must be reached: %s", async (verdict, replies) => {
    const task = { user: { script: ['Hi'] }, expect: { actions: ['transfer_to_passes'] } };
    expect(await (await bikeTeam({ task, replies })).play()).toMatchObject({ verdict });
  });

  test("a log's hand-offs are the suite's own", async () => {
    const result = ({ tool_calls: [{ id }] }, content) => ({
      role: 'tool',
      tool_call_id: id,
      content,
    });
    const messages = [
      { role: 'user', content: 'I am noor@example.com. Cancel my pass.' },
      ...[FIND, to('passes'), CANCEL].flatMap((one) => [
        { role: 'assistant', ...one },
        result(one, '{"ok": true}'),
      ]),
      { role: 'assistant', content: 'Done.' },
    ];
    const { cli } = await bikeTeam({ files: { 'log.json': JSON.stringify({ messages }) } });
    const { json } = await cli('score', 'log.json', '--task', 'a', '--json');
    expect(json.episodes).toMatchObject([
      {
        goalAchieved: true,
        warnings: [],
        violations: [{ agent: 'passes', prompt: { file: 'passes.md' } }],
      },
    ]);
  });
});

describe('the stand-in', () => {
  const user = { goal: 'Cancel your pass.', knows: { email: 'noor@example.com' } };

  test.each([
    [{ ...CANCELS, calls: ['transfer_to_passes'] }, []],
    [{ ...CANCELS, order: ['find_rider', 'transfer_to_passes', 'cancel_pass'] }, []],
    [{ actions: CANCELS.actions.slice(1) }, []],
    [{ ...CANCELS, agent: 'repairs' }, ['passes transfer_to_front', 'front transfer_to_repairs']],
  ])('takes the shortest way: %j', async (expected, after) => {
    const episode = await (await bikeTeam({ task: { user, expect: expected } })).play();
    expect([episode.verdict, ...callsIn(episode)]).toEqual([
      'passed',
      'front find_rider',
      'front transfer_to_passes',
      'passes cancel_pass',
      ...after,
    ]);
  });

  test('passes over a nearer agent from whom there is no way on', async () => {
    const { play } = await bikeTeam({
      task: { user },
      edit({ agents }) {
        agents.front.handoffs = ['repairs', 'passes'];
        agents.repairs = { prompt: 'repairs.md' };
      },
    });
    expect((await play()).verdict).toBe('passed');
  });

  test('hands off in answer to the line that expects it', async () => {
    const script = [
      { said: 'Hello.', expect: { never: ['transfer_to_passes'] } },
      { said: 'About my pass.', expect: { calls: ['transfer_to_passes'] } },
    ];
    const { play } = await bikeTeam({ task: { user: { script }, expect: { agent: 'passes' } } });
    expect((await play()).verdict).toBe('passed');
  });
});
