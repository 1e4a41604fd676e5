import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadSuite } from '../../src/suite/load';
import { check, findingsIn } from '../support/check';
import { HASTY, promptOf, strictShop } from '../support/loop';
import { calls } from '../support/model-server';
import { play, playSuite } from '../support/play';
import { CANCEL, shop } from '../support/shop';

const cancel = calls(CANCEL.tool, CANCEL.args);
const ASKS = {
  said: 'What would I get for W1?',
  expect: { says: ['84.50'], never: ['cancel_order'] },
};
const ORDERS = { said: 'Yes, cancel it.', expect: { calls: [CANCEL], never_says: ['84.50'] } };
const scripted = (...script) => ({ user: { script }, expect: undefined });
const TASK = scripted(ASKS, ORDERS);
const unmet = ({ checks, events }) =>
  checks
    .filter(({ holds }) => !holds)
    .map(({ place, event }) => [place, events[event]?.said || events[event]?.type]);

test('each line is held against its own answer, and a failure has its turn', async () => {
  const right = await play({ task: TASK, agent: ['84.50.', cancel, 'Bye.'] });
  expect(right.verdict).toBe('passed');
  const swapped = await play({ task: TASK, agent: [cancel, 'Well.', '84.50.'] });
  expect(unmet(swapped)).toEqual([
    ['says.0.line1', 'Well.'],
    ['never.0.line1', 'result'],
    ['calls.0.line2', '84.50.'],
    ['never_says.0.line2', '84.50.'],
  ]);
  expect(swapped.reason).toBe(
    'In answer to "What would I get for W1?": The agent never said "84.50".',
  );
  expect(swapped.violations).toMatchObject([{ kind: 'forbidden-action' }]);
});

test("the customer's calls are no lines, and variables are filled", async () => {
  const line = { said: 'And {{id}}?', expect: { says: ['{{id}}'] } };
  const task = { ...scripted('Hi.', { tool: 'press_switch' }, line), variables: { id: 'W2' } };
  expect((await play({ task, agent: ['Hello.', 'W2 is open.'] })).verdict).toBe('passed');
  expect((await play({ task, agent: ['W2 is open.', 'Hello.'] })).verdict).toBe('failed');
});

test('a line that is never reached does not pass', async () => {
  const line = { said: 'And W2?', expect: { never: ['cancel_order'], judge: ['It is kind.'] } };
  const task = { ...scripted('Hi.', line), expect: { transfer: true } };
  const { verdict, reason, checks } = await play({ task, agent: [calls('hand_over', {}), 'Bye.'] });
  expect([verdict, reason]).toEqual(['ungraded', 'The conversation has no answer to "And W2?".']);
  expect(checks.filter(({ holds }) => holds === null)).toHaveLength(2);
});

test("statements share the episode's one question, which names the answer and hides the expectations", async () => {
  const line = { said: 'And W2?', expect: { judge: ['It is brief.'], never_says: ['zebra'] } };
  const verdicts = [true, false].map((holds, at) => ({ statement: at + 1, holds, reason: 'So.' }));
  const episode = await play({
    task: { ...scripted('Hi.', line), expect: { judge: ['It is kind.'] } },
    agent: ['Hello.', 'A long story.'],
    judge: [JSON.stringify({ verdicts })],
  });
  expect(unmet(episode)).toEqual([['judge.0.line2', 'A long story.']]);
  const asked = Object.values(episode.requests)
    .flat()
    .map(({ messages }) => messages?.[1]?.content ?? '');
  expect(asked.filter((text) => text.includes('# Statements'))).toEqual([
    expect.stringContaining('{"statement":2,"text":"It is brief.","about":[4]}'),
  ]);
  expect(asked.join()).not.toContain('zebra');
});

test('the stand-in meets what the lines expect, and check has nothing to say', async () => {
  const dir = shop(TASK);
  expect(await findingsIn(dir)).toEqual([]);
  expect(await playSuite(dir)).toMatchObject([{ verdict: 'passed' }]);
  const { places } = (await loadSuite(dir, { trusted: true })).tasks[0].task;
  const lines = readFileSync(join(dir, 'a.task.yaml'), 'utf8').split('\n');
  expect(lines[places['never.0.line1'].line - 1].trim()).toBe('- cancel_order');
});

test('check warns of a line past the limit, of an idle pass and of hidden calls', async () => {
  const rules = async (task, config) =>
    (await findingsIn(shop(task, { config }))).map(({ rule }) => rule);
  expect(await rules(TASK, { limits: { turns: 1 } })).toEqual(['impossible']);
  expect(await rules(scripted({ said: 'Hi.', expect: { never: ['cancel_order'] } }))).toEqual([
    'idle-agent-passes',
  ]);
  const agent = { url: 'http://127.0.0.1:9/chat', calls: 'hidden' };
  expect(await rules(TASK, { agent })).toEqual(['hidden-calls', 'hidden-calls']);
});

test('mistakes in a line are shown where they stand', () =>
  check({
    'a.task.yaml': `
      user:
        script:
          - { said: Hi., expect: {} }
                                 ^^ error: This expects nothing
          - { said: So., expect: { calls: [get_ordr, press_switch] } }
                                           ^^^^^^^^ error: get_order
                                                     ^^^^^^^^^^^^ error: the customer's tool
    `,
    'b.task.yaml': `
      user:
        script:
          - { said: Hi., expect: { sais: [x] } }
                                   ^^^^ error: says
    `,
  }));

const tellsEarly = ({ messages }) =>
  messages[0].content.includes(HASTY) ? 'It is 84.50.' : 'Hello.';
const QUIET = scripted('Hi.', { said: 'How much?', expect: { never_says: ['84.50'] } });

test('blame traces a failure on a later line, and save keeps what the line expects', async () => {
  const { dir, cli } = await strictShop({
    task: QUIET,
    agent: tellsEarly,
    prompt: promptOf(4, { hasty: [2] }),
  });
  expect((await cli('run')).code).toBe(1);
  expect((await cli('blame')).stdout).toContain(HASTY);
  const saved = await cli('save', '--json');
  const { user } = parse(readFileSync(join(dir, JSON.parse(saved.stdout).file), 'utf8'));
  expect(user.opening).toEqual(QUIET.user.script);
});

test('in a log, a line is found by its words', async () => {
  const { dir, cli } = await strictShop({ task: QUIET });
  const log = (...texts) =>
    JSON.stringify({
      task: 'a',
      messages: texts.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content })),
    });
  const logs = [
    log('How much?', '84.50.'),
    log('Hi.', '84.50.', 'How much?', 'No.'),
    log('Hi.', 'Hello.', 'Price?', 'No.'),
  ];
  writeFileSync(join(dir, 'logs.jsonl'), logs.join('\n'));
  const { episodes } = JSON.parse(
    (await cli('score', 'logs.jsonl', '--suite', '.', '--json')).stdout,
  );
  expect(episodes.map(({ verdict }) => verdict)).toEqual(['failed', 'passed', 'ungraded']);
});
