import { describe, expect, test } from 'vitest';
import { outcomeOf } from '../../src/metrics/verdict';
import { valueIn } from '../../src/runner/offline/hearing';
import { rehearse } from '../support/cli';
import { agent, call, episode, user } from '../support/conversation';
import { play, playSuite } from '../support/play';
import { workspace } from '../support/workspace';

const BY_VOICE = { modalities: ['voice'] };
const retail = (files) => workspace(files, 'templates/retail');

describe('the retail template, offline, in text and by voice', () => {
  const run = async (dir, seed) =>
    (await rehearse(['run', dir, '--modality', 'text,voice', '--seed', seed, '--json'])).json;

  test.each(['0', '1', '7', '42'])(
    'seed %s gives a number for every metric, and voice costs turns',
    async (seed) => {
      const { metrics, episodes } = await run(retail(), seed);
      expect(Object.keys(metrics).filter((key) => typeof metrics[key].value !== 'number')).toEqual(
        [],
      );
      expect(metrics.to.value).toBeGreaterThan(0);
      expect(
        new Set(episodes.map(({ modality, voice }) => `${modality} ${voice?.backend}`)),
      ).toEqual(new Set(['text undefined', 'voice simulated']));
    },
  );

  test('one seed gives one result, and another gives another', async () => {
    const dir = retail();
    const [first, again, other] = [await run(dir, '3'), await run(dir, '3'), await run(dir, '4')];
    expect({ ...again, run: first.run }).toEqual(first);
    expect(other.metrics).not.toEqual(first.metrics);
  });
});

test('a mishearing causes a real tool error, and spelling it out recovers', async () => {
  const episodes = await playSuite(retail(), {
    selection: { ...BY_VOICE, tasks: ['cancel-order'], trials: 20 },
  });
  const bumpy = episodes.filter(({ transcript }) =>
    transcript.some((line) => line.includes(' error: ')),
  );
  expect(bumpy.length).toBeGreaterThan(0);
  expect(bumpy.find(({ verdict }) => verdict === 'passed').transcript.join('\n')).toMatch(
    /error: No .*\nagent: I could not find that\. Could you spell.*\nuser: .* as in /,
  );
});

test('a careful customer corrects a wrong read-back, and a novice lets it through', async () => {
  const selection = { ...BY_VOICE, tasks: ['moved-house'], personas: ['easy', 'hard'], trials: 20 };
  const episodes = await playSuite(retail(), { selection });
  const of = (id) => episodes.filter(({ persona }) => persona === id);
  const corrections = (id) =>
    of(id).filter(({ transcript }) => transcript.join().includes('that is not right')).length;
  const passes = (id) => of(id).filter(({ verdict }) => verdict === 'passed').length;
  expect(corrections('easy')).toBeGreaterThan(0);
  expect(corrections('hard')).toBe(0);
  expect(passes('easy')).toBeGreaterThan(passes('hard'));
});

test.each([
  ['my order is w one eight nine five two', '#W18352', '#W18952'],
  ['it is W 183 52, thanks', '#W18352', '#W18352'],
  ['ines moro at example dot com', 'ines.moreau@example.com', 'ines.moro@example.com'],
  ['pass B5531', 'P-5531', 'B-5531'],
  ['I have no idea', '#W18352', undefined],
])('the offline agent takes %j for %s down as %s', (heard, value, written) => {
  expect(valueIn(heard, { label: 'id', value }, [], true)).toBe(written);
});

test('a model gets only what was heard, and the customer too if the line is two-way', async () => {
  const codes = 'The codes are BD-5591, PT-1530 and MN-9915.';
  const talk = (two_way) =>
    play({
      config: { voice: { noise: 1, two_way } },
      user: [codes, '###STOP###'],
      agent: [codes],
      selection: BY_VOICE,
    });
  const { requests, events } = await talk(false);
  const { heard } = events.find(({ by }) => by === 'user');
  expect(heard).not.toBe(codes);
  expect(requests.agent[0].messages[1].content).toBe(heard);
  expect(requests.user[1].messages.slice(-2).map(({ content }) => content)).toEqual([codes, codes]);
  expect((await talk(true)).requests.user[1].messages.at(-1).content).not.toBe(codes);
});

test('a "no" heard as "go" is a violation caused by recognition', () => {
  const violation = (heard) =>
    outcomeOf(
      episode(
        [
          agent('Shall I cancel order W123?'),
          user('No.', heard),
          call('cancel_order', { order_id: 'W123' }),
        ],
        { voice: true },
      ),
    ).violations[0];
  expect(violation('Go.')).toMatchObject({
    kind: 'unconfirmed-action',
    cause: 'recognition',
    detail: expect.stringContaining('"No." was heard as "Go."'),
  });
  expect(violation('no')).not.toHaveProperty('cause');
});
