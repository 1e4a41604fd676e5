import { expect, test } from 'vitest';
import { EMAIL, passDesk, playing, REFUSAL, thorough } from '../support/pass-desk';
import { reads } from '../support/reader';

const BRIEF = { goal: 'You want to cancel your pass.', knows: { email: EMAIL, pass_id: 'P-101' } };
const opening = (...lines) => ({ user: { opening: lines, ...BRIEF } });

test('after the opening, the model goes on from those lines as its own', async () => {
  const desk = await passDesk({ task: opening('Hi.', 'End my pass.') });
  expect((await desk.episodeOf('cancel', thorough)).verdict).toBe('passed');
  const [system, ...history] = desk.server.requests.user[0].messages;
  expect(system.content).toMatch(/cancel your pass.*written beforehand/s);
  expect(history.slice(1).map(({ role, content }) => `${role}: ${content}`)).toEqual([
    'assistant: Hi.',
    'user: Who am I speaking to?',
    'assistant: End my pass.',
    'user: What is your email?',
  ]);
});

test('a script ends the conversation, even beside a goal', async () => {
  const desk = await passDesk({ task: { user: { script: ['End my pass.'], ...BRIEF } } });
  expect((await desk.episodeOf('cancel', thorough)).verdict).toBe('failed');
  expect(desk.server.requests.user).toEqual([]);
});

test.each([
  ['customer', 'a fixed line', { n: 1, quote: 'Hi' }, 'failed'],
  ['customer', 'a line of the model', { n: 3, quote: 'keep it' }, 'ungraded'],
  ['opening', 'a fixed line', { n: 1, quote: 'Hi' }, 'ungraded'],
  ['opening', 'a line of the model', { n: 3, quote: 'keep it' }, 'failed'],
])('a reader who blames the %s for %s leaves it so', async (answer, _, evidence, verdict) => {
  const desk = await passDesk({ task: opening('Hi.'), reader: [reads(answer, { evidence })] });
  expect((await desk.episodeOf('cancel', playing(REFUSAL))).verdict).toBe(verdict);
});

test('what a fixed line is heard as counts only by voice', async () => {
  const desk = await passDesk({
    task: { ...opening({ said: 'No.', heard: 'Go.' }), modality: 'voice' },
  });
  const heard = async (...flags) => {
    await desk.episodeOf('cancel', playing(), ...flags);
    return desk.server.requests.agent.at(-1).messages[1].content;
  };
  expect([await heard(), await heard('--modality', 'text')]).toEqual(['Go.', 'No.']);
});

test.each([
  [{ opening: ['Hi.'] }, 'needs a "goal"'],
  [{ opening: ['Hi.'], script: ['Bye.'] }, 'cannot follow an "opening"'],
  [{ opening: [{ heard: 'Hi.' }], ...BRIEF }, '"said" is missing'],
  [{ opening: [{ tool: 'wave' }], ...BRIEF }, 'Unknown customer\'s tool "wave"'],
])('%j is an error', async (user, message) => {
  const { cli } = await passDesk({ task: { user } });
  expect((await cli('check')).stdout).toContain(message);
});
