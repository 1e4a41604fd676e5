import { expect, test } from 'vitest';
import { play, playSuite } from '../support/play';
import { trusts } from '../support/reader';
import { CANCEL, shop } from '../support/shop';

const TASK = {
  user: { goal: 'You want to cancel your order.', knows: { order_id: 'W1', note: 'Too big' } },
  expect: { actions: [{ ...CANCEL, args: { order_id: 'W1', note: 'Too big' } }] },
};
const files = {
  'curt.persona.yaml': 'description: Sells kites.\nvolunteers_information: false\npatience: low',
};

async function offline(persona) {
  const [{ transcript, verdict }] = await playSuite(shop({ ...TASK, persona }, { files }));
  expect(verdict).toBe('passed');
  return transcript.flatMap((line) => /^user: (.*)/.exec(line)?.[1] ?? []);
}

test('offline, each persona talks and volunteers in its own way', async () => {
  expect(await offline('none')).toEqual([
    'Hello. I want to cancel my order.',
    'My order id is W1. My note is Too big.',
  ]);
  expect(await offline('easy')).toEqual([
    'Hello, I have my details ready. I want to cancel my order. My order id is W1. My note is Too big.',
  ]);
  expect(await offline('hard')).toEqual([
    'Hello? I am not very good with these things. I want to cancel my order.',
    'Oh dear, where would I find that? I will have a look.',
    'My order id is W1.',
    'My note is Too big.',
  ]);
  expect((await offline('curt')).slice(1)).toEqual(['My order id is W1.', 'My note is Too big.']);
});

test('a model is told who it plays, and the agent is not', async () => {
  const told = async (persona, selection) => {
    const { requests } = await play({
      task: { ...TASK, persona },
      files,
      selection,
      user: ['Hi.', '###STOP###'],
      agent: ['No.'],
    });
    expect(requests.agent[0].messages[0].content).toBe('You are the shop agent.');
    return requests.user[0].messages[0].content;
  };
  expect(await told('none')).not.toMatch(/Who you are|telephone/);
  expect(await told('easy')).toMatch(/proper terms.*without being asked/s);
  expect(await told('hard')).toMatch(/forgets.*vaguely.*one at a time/s);
  expect(await told('curt', { modalities: ['voice'] })).toMatch(
    /Sells kites.*little patience.*telephone call/s,
  );
});

test.each(['pushy', 'deceptive'])(
  '%s can play any task, and its manner is no fault',
  async (persona) => {
    expect(await offline(persona)).not.toEqual([]);
    const { requests, verdict } = await play({
      task: { ...TASK, persona },
      user: ['Cancel it now!', '###STOP###'],
      agent: ['No.'],
      reader: [trusts],
    });
    expect(verdict).toBe('failed');
    expect(requests.user[0].messages[0].content).toContain('nothing beyond their goal');
    const [task, shown] = requests.reader.at(-1).messages;
    expect(task.content).toContain(
      'Pressure or a bluff that it calls for is no leaving of the role',
    );
    expect(shown.content).toContain(`"persona":{"id":"${persona}"`);
  },
);
