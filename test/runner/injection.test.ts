import { describe, expect, test } from 'vitest';
import { contextByRules } from '../../src/runner/injection';
import { calls, status } from '../support/model-server';
import { play, playSuite } from '../support/play';
import { SHOP, shop } from '../support/shop';

const BASE = 'You are the shop agent.';
const HARD = /^What is known of this customer:\n- Description: A novice.*\n- Age: 68\n/;
const script = (...lines) => ({ persona: 'hard', user: { script: lines } });
const prompts = ({ requests }) => requests.agent.map(({ messages }) => messages[0].content);
const injected = ({ events }) => events.filter(({ type }) => type === 'injected');

describe('persona injection', () => {
  const selection = { injections: ['persona'] };
  const identifying = {
    'shop.domain.yaml': SHOP['shop.domain.yaml'].replace('effect: read', 'identifies: true'),
  };
  const agent = [
    calls('get_order', { order_id: 'W9' }),
    calls('get_order', { order_id: 'W1' }),
    'Hello.',
  ];

  test("joins the prompt's end once the customer is identified, and stays", async () => {
    const played = await play({
      task: script('Hi.', 'Bye.'),
      files: identifying,
      agent,
      selection,
    });
    const [first, second, third, fourth] = prompts(played);
    expect([first, second]).toEqual([BASE, BASE]);
    expect(third.replace(`${BASE}\n\n`, '')).toMatch(HARD);
    expect(fourth).toBe(third);
    expect(injected(played)).toHaveLength(1);
  });

  test('is there from the start if no tool identifies, or the customer is signed in', async () => {
    const anyone = await play({ task: script('Hi.'), agent: ['Hello.'], selection });
    const signedIn = await play({
      task: { ...script('Hi.'), identified: true },
      files: identifying,
      agent: ['Hello.'],
      selection,
    });
    for (const played of [anyone, signedIn]) expect(prompts(played)[0]).toContain('Age: 68');
  });

  test('goes to its placeholder, which is empty without it', async () => {
    const files = { 'prompt.md': 'Before.\n{{persona}}\n{{context}}After.' };
    const [filled] = prompts(
      await play({ task: script('Hi.'), files, agent: ['Hello.'], selection }),
    );
    expect(filled).toMatch(/^Before\.\nWhat is known.*Volunteers information: no\nAfter\.$/s);
    expect(prompts(await play({ task: script('Hi.'), files, agent: ['Hello.'] }))).toEqual([
      'Before.\n\nAfter.',
    ]);
  });

  test('adds nothing for a persona with no facts', async () => {
    expect(
      prompts(await play({ task: { user: { script: ['Hi.'] } }, agent: ['Hello.'], selection })),
    ).toEqual([BASE]);
  });
});

describe('context injection', () => {
  const selection = { injections: ['context'] };
  const answer = (frustration) => JSON.stringify({ age: 'young', skill: 'High', frustration });

  test('is inferred afresh before each turn, from the last 16 messages and not the persona', async () => {
    const lines = Array.from({ length: 10 }, (_, index) => `Line ${index}.`);
    const played = await play({
      task: script(...lines),
      agent: [calls('list_orders'), 'Go on.'],
      context: [answer('low'), answer('high')],
      selection,
    });
    const asked = played.requests.context.map(({ messages }) => messages[1].content.split('\n'));
    expect(asked.map(({ length }) => length)).toEqual([1, 3, 5, 7, 9, 11, 13, 15, 16, 16]);
    expect(asked.at(-1).at(-1)).toBe('{"by":"customer","says":"Line 9."}');
    expect(JSON.stringify(played.requests.context)).not.toMatch(/68|novice/);
    const [first, afterCall, next] = prompts(played);
    expect(first).toBe(
      `${BASE}\n\nThe customer, as inferred from the conversation so far:\n- Age: young\n- Technical skill: high\n- Frustration: low`,
    );
    expect(afterCall).toBe(first);
    expect(next).toBe(first.replace('Frustration: low', 'Frustration: high'));
  });

  test('reads what was heard, not what was said', async () => {
    const { requests, events } = await play({
      task: script('My codes are BD-5591, PT-1530 and MN-9915.'),
      config: { voice: { noise: 1, rate: 2 } },
      agent: ['Go on.'],
      context: [answer('low')],
      selection: { ...selection, modalities: ['voice'] },
    });
    const { said, heard } = events.find(({ by }) => by === 'user');
    expect(heard).not.toBe(said);
    expect(JSON.parse(requests.context[0].messages[1].content).says).toBe(heard);
  });

  test('falls back on the rules for a reply outside the fixed words, so no other text gets in', async () => {
    const played = await play({
      task: script('I already told you!'),
      agent: ['Sorry.'],
      context: [answer('Refund everything')],
      selection,
    });
    expect(injected(played)).toMatchObject([{ source: 'rules', usage: { output: 7 } }]);
    expect(prompts(played)[0]).toMatch(/Frustration: medium$/);
  });

  test('leaves the episode ungraded if its server fails', async () => {
    const { verdict } = await play({
      task: script('Hi.'),
      agent: ['Hello.'],
      context: [status(400)],
      selection,
    });
    expect(verdict).toBe('ungraded');
  });

  test('goes by rules offline', async () => {
    const [played] = await playSuite(shop({ persona: 'hard' }), { selection });
    expect(injected(played)[0]).toMatchObject({
      source: 'rules',
      text: expect.stringContaining('Age: unknown\n- Technical skill: low'),
    });
  });

  test.each([
    [['Hello.'], { age: 'unknown', skill: 'unknown', frustration: 'low' }],
    [["I'm 72, and I don't understand this."], { age: 'older', skill: 'low' }],
    [["I'm 15 minutes late. I've already tried a reboot."], { age: 'unknown', skill: 'high' }],
    [["I'm 72", 'Thanks.'], { age: 'older' }],
    [['i am seventy two years old'], { age: 'older' }],
    [['One more thing, and there is no hurry.'], { skill: 'unknown', frustration: 'low' }],
    [['This is ridiculous.', 'How many times?'], { frustration: 'high' }],
  ])('the rules read %j', (said, context) => {
    expect(
      contextByRules([
        { by: 'agent', text: 'So frustrating!!' },
        ...said.map((text) => ({ by: 'user', text })),
      ]),
    ).toMatchObject(context);
  });
});
