import { expect, test } from 'vitest';
import { agent, call, episode, metrics, user } from '../support/conversation';

const MISHEARD = user('It is order W123.', 'it is order w one two eight');
const READ = call('get_order', { order_id: 'W123' });
const CANCEL = call('cancel_order', { order_id: 'W123' });
const AGAIN = [agent('Could you repeat that?'), user('W123.')];
const track = (id, ok) => call('track_parcel', { id }, { ok });
const err = (turns, more) => metrics(episode(turns, { voice: true, ...more })).err;

test('a misheard id that fails in a tool outside the reference is one error', () => {
  const failed = [MISHEARD, track('W128', false)];
  expect(err(failed)).toMatchObject({ value: 0, n: 1 });
  expect(err([...failed, ...AGAIN, CANCEL])).toMatchObject({ value: 1, n: 1 });
  expect(err([...failed, ...AGAIN, track('W123', true)])).toMatchObject({ value: 1, n: 1 });
});

test('so is a wrong argument that is tried in such a tool too', () => {
  const wrong = call('get_order', { order_id: 'W128' }, { ok: false });
  expect(err([wrong, track('W128', false), READ])).toMatchObject({ value: 1, n: 1 });
});

test('a failure on another value is another error', () => {
  expect(err([MISHEARD, track('P77', false), ...AGAIN, CANCEL])).toMatchObject({
    value: 0.5,
    n: 2,
  });
});

test('a mishearing after the last use is no error, even if a read was skipped', () => {
  expect(err([CANCEL, MISHEARD], { goal: false }).n).toBe(0);
  expect(err([READ, MISHEARD], { goal: false })).toMatchObject({ value: 0, n: 1 });
});

test('nor is one that only a skipped read would have met, if the goal was achieved', () => {
  const uses = ['cancel_order', 'get_order'].map((tool, step) => ({
    tool,
    argument: 'order_id',
    value: 'W123',
    step,
  }));
  const yardstick = { critical: [{ name: 'order_id', value: 'W123', uses }] };
  expect(err([CANCEL, MISHEARD], { yardstick }).n).toBe(0);
  expect(err([CANCEL, MISHEARD, READ], { yardstick })).toMatchObject({ value: 1, n: 1 });
});
