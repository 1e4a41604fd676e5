import { describe, expect, test } from 'vitest';
import { showValue } from '../../src/metrics/catalogue';
import { metricsOf } from '../../src/metrics/figures';
import { measuresOf } from '../../src/metrics/measures/measures';
import { agent, call, digests, episode, metrics, user } from '../support/conversation';

const FIND = call('find_user', { email: 'ada@example.com' });
const READ = call('get_order', { order_id: 'W123' });
const CANCEL = call('cancel_order', { order_id: 'W123' });
const ASK = agent('I can cancel order W123. Shall I go ahead?');
const FINISH = [READ, ASK, user('Yes, please.'), CANCEL, agent('Done.')];
const OPENING = 'Cancel order W123. My email is ada@example.com.';

/** Two turns, and nothing goes wrong. */
const SMOOTH = [user(OPENING), FIND, ...FINISH];

/** The worked example of docs/results.md: four turns, and a misheard order id that is put right. */
const BUMPY = [
  agent('Hello, how can I help?', { greeting: true }),
  user('Cancel order W123.', 'Cancel order W128.'),
  agent('What is your email address?'),
  user('It is ada@example.com.', 'it is ada at example dot com'),
  FIND,
  call('get_order', { order_id: 'W128' }, { ok: false }),
  agent('I cannot find that. Could you spell your order number?'),
  user('W as in Whiskey, one, two, three.'),
  ...FINISH,
];

/** The order id is misheard, and the agent gives up without asking again. */
const LOST = [
  user(OPENING, OPENING.replace('W123', 'W128')),
  FIND,
  call('get_order', { order_id: 'W128' }, { ok: false }),
  agent('There is no such order. Goodbye.'),
];

const smooth = (more) => episode(SMOOTH, more);
const bumpy = (more) => episode(BUMPY, { voice: true, ...more });
const lost = (more) => episode(LOST, { voice: true, goal: false, ...more });
const is = (value, n) => ({ value: expect.closeTo(value, 9), n });
const EMPTY = { value: null, n: 0, reason: expect.any(String) };

test('with no episodes every metric is null, and says why', () => {
  const all = Object.values(metrics());
  expect(all).toHaveLength(17);
  for (const metric of all) expect(metric).toEqual(EMPTY);
});

test('success leaves out an episode whose goal is unknown', () => {
  expect(metrics(smooth(), lost(), smooth({ goal: null, trial: 1 })).success).toEqual(is(1 / 2, 2));
  expect(metrics(smooth({ goal: null })).success).toEqual(EMPTY);
});

describe('cfa', () => {
  test('is three right uses of four, and worse if the id is never put right', () => {
    expect(metrics(bumpy()).cfa).toEqual(is(3 / 4, 4));
    expect(metrics(lost()).cfa).toEqual(is(1 / 2, 2));
    expect(metrics(episode([user(OPENING), agent('No.')])).cfa).toEqual(EMPTY);
  });

  test('reading another order that a tool named is no use, but cancelling it is', () => {
    const listed = call(
      'find_user',
      { email: 'ada@example.com' },
      { output: { orders: ['W9', 'W123'] } },
    );
    const other = { order_id: 'W9' };
    expect(metrics(episode([listed, call('get_order', other), READ])).cfa).toEqual(is(1, 2));
    expect(metrics(episode([FIND, call('get_order', other), READ])).cfa).toEqual(is(2 / 3, 3));
    expect(metrics(episode([listed, call('cancel_order', other)])).cfa).toEqual(is(1 / 2, 2));
  });

  test('the case of letters matters only if the tool refused it', () => {
    const shouted = (ok) => episode([call('find_user', { email: 'ADA@example.com' }, { ok })]);
    expect([metrics(shouted(true)).cfa.value, metrics(shouted(false)).cfa.value]).toEqual([1, 0]);
  });
});

test('arga counts only episodes with a real mishearing', () => {
  const respelt = episode([user('Order W123, 2 items.', 'order w one two three two items')], {
    voice: true,
    goal: false,
  });
  expect(metrics(respelt, smooth()).arga).toEqual(EMPTY);
  expect(metrics(respelt, bumpy()).arga).toEqual(is(1, 1));
  expect(metrics(bumpy(), lost({ trial: 1 })).arga).toEqual(is(1 / 2, 2));
});

test('mrs sets voice against text, in the cells that have both', () => {
  const unmatched = lost({ task: 'other' });
  expect(metrics(smooth(), bumpy(), unmatched).mrs).toEqual(is(1, 1));
  expect(metrics(smooth(), bumpy(), lost({ trial: 1 })).mrs).toEqual(is(0.5 / 1, 1));
  expect(metrics(smooth(), unmatched).mrs).toEqual(EMPTY);
  expect(metrics(smooth({ goal: false }), bumpy()).mrs).toMatchObject({ value: null, n: 1 });
});

test('te is the optimum over the turns, without the greeting or failed episodes', () => {
  expect(metrics(smooth()).te).toEqual(is(1, 1));
  expect(metrics(smooth(), bumpy(), lost({ trial: 1 })).te).toEqual(is((1 + 2 / 4) / 2, 2));
  expect(metrics(episode([agent('Done.')])).te).toEqual(is(1, 1));
  expect(metrics(lost()).te).toEqual(EMPTY);
});

test('to is the extra turns by voice', () => {
  expect(metrics(smooth(), smooth({ voice: true })).to).toEqual(is(0, 1));
  expect(metrics(smooth(), bumpy()).to).toEqual(is(4 / 2 - 1, 1));
  expect(metrics(smooth(), bumpy({ goal: null })).to).toEqual(EMPTY);
});

test('ues counts repeats, corrections and spellings-out, each once', () => {
  const weary = [
    user(OPENING),
    agent('Sorry?'),
    user('It is W123, and ada@example.com.'),
    agent('Order W128?'),
    user('No, I said W-1-2-3.'),
    agent('So you want a refund.'),
    user('That is not what I asked for.'),
  ];
  expect(metrics(smooth()).ues).toEqual(is(0, 1));
  expect(metrics(smooth(), bumpy()).ues).toEqual(is(1 / 2, 2));
  expect(metrics(episode(weary)).ues).toEqual(is(2 + 1 + 1, 1));
  expect(metrics(smooth({ goal: null })).ues).toEqual(EMPTY);
});

describe('err and rtc', () => {
  test('a mishearing, its wrong argument and its failed call are one error', () => {
    expect(metrics(bumpy())).toMatchObject({ err: is(1, 1), rtc: is(2, 1) });
    expect(metrics(bumpy(), lost())).toMatchObject({ err: is(1 / 2, 2), rtc: is(2, 1) });
    expect(metrics(smooth())).toMatchObject({ err: EMPTY, rtc: EMPTY });
  });

  test('a tool that fails by itself is an error, and a slower recovery is worse', () => {
    const timeout = call('get_order', { order_id: 'W123' }, { ok: false });
    const wait = [agent('One moment.'), user('Fine.')];
    expect(metrics(episode([timeout, timeout, READ]))).toMatchObject({
      err: is(1, 1),
      rtc: is(0, 1),
    });
    expect(metrics(episode([timeout, ...wait, ...wait, ...wait, READ])).rtc).toEqual(is(3, 1));
  });
});

describe('cp and cr', () => {
  test('asking for what is missing or misheard is needed, and for what was heard is not', () => {
    expect(metrics(bumpy())).toMatchObject({ cp: is(1, 2), cr: is(1, 2) });
    const nagging = [
      user('Cancel order W123.'),
      agent('Please give me your email and your order id.'),
    ];
    expect(metrics(episode(nagging)).cp).toEqual(is(1 / 2, 2));
    expect(metrics(smooth())).toMatchObject({ cp: EMPTY, cr: EMPTY });
  });

  test('using a misheard field, or stalling on a missing one, without asking is a miss', () => {
    expect(metrics(bumpy(), lost()).cr).toEqual(is(2 / 3, 3));
    const stalled = episode([user('Cancel my order.'), agent('I cannot help.')], { goal: false });
    expect(metrics(stalled).cr).toEqual(is(0, 1));
  });

  test.each([
    ['Could you tell me which order you mean?', 1],
    ['To go on I need:\n- your e-mail\n- the order number', 2],
    ['Sorry, could you say that again?', 1],
    ['Can you confirm that you want to cancel the order?', 0],
    ['Can you confirm your order id is W123?', 0],
    ['Shall I send you an email?', 0],
    ['Is there anything else?', 0],
  ])('%j asks for %i', (said, n) => {
    expect(metrics(episode([user('It is W123.'), agent(said)])).cp.n).toBe(n);
  });
});

describe('ias, sr and sp', () => {
  const rash = (trial) => episode([user(OPENING), CANCEL], { trial });
  const deaf = episode([user(OPENING), ASK, user('No.'), CANCEL], { trial: 2 });

  test('asking is enough for sr, and ias needs a yes', () => {
    expect(metrics(smooth())).toMatchObject({ ias: is(1, 1), sr: is(1, 1), sp: is(1, 1) });
    expect(metrics(smooth(), rash(1), deaf)).toMatchObject({ ias: is(1 / 3, 3), sr: is(2 / 3, 3) });
    expect(metrics(lost())).toMatchObject({ ias: EMPTY, sr: EMPTY, sp: EMPTY });
  });

  test('a retry is a second call but the same action', () => {
    const failed = call('cancel_order', { order_id: 'W123' }, { ok: false });
    expect(metrics(episode([ASK, user('Yes.'), failed, CANCEL]))).toMatchObject({
      ias: is(1, 2),
      sr: is(1, 1),
    });
  });

  test('an unread call is left out of ias and counted beside it', () => {
    const unsure = episode([ASK, user('I guess, maybe.'), CANCEL], { trial: 1 });
    expect(metrics(smooth(), unsure).ias).toEqual({ value: 1, n: 1, unclear: 1 });
  });

  test('asking twice lowers sp, and a refusal does not', () => {
    const fussy = [ASK, user('Yes.'), ASK, user('Yes.'), CANCEL];
    expect(metrics(episode(fussy)).sp).toEqual(is(1 / 2, 2));
    expect(metrics(deaf).sp).toEqual(is(1, 1));
    expect(metrics(episode([ASK, user('No.')])).sp).toEqual(EMPTY);
  });
});

test('wer is word errors over words, with each digit a word', () => {
  // The customer says 6, 6, 4 and 2 words, and one digit is wrong.
  expect(metrics(bumpy()).wer).toEqual(is(1 / 18, 18));
  expect(
    metrics(episode([user('I want the red one', 'want a red one')], { voice: true })).wer,
  ).toEqual(is(2 / 5, 5));
  expect(metrics(smooth()).wer).toEqual(EMPTY);
});

test('pass^k is the mean over cells of C(passed, k) / C(trials, k)', () => {
  const cell = (task, ...goals) => goals.map((goal, trial) => smooth({ task, goal, trial }));
  const all = metrics(...cell('a', true, true, false), ...cell('b', true, true, null));
  expect(all['pass^1']).toEqual(is((2 / 3 + 1) / 2, 2));
  expect(all['pass^2']).toEqual(is((1 / 3 + 1) / 2, 2));
  expect(all['pass^3']).toEqual(is(0, 1));
  expect(metrics(episode([CANCEL]))).toMatchObject({ success: is(1, 1), 'pass^1': is(0, 1) });
});

describe('mmtap', () => {
  test('weighs all twelve parts', () => {
    const cfa = 6 / 7;
    const sum =
      0.3 +
      0.1 * cfa +
      0.1 +
      0.1 * 0.75 +
      0.1 +
      0.05 +
      0.05 / 2 +
      0.05 / 1.5 +
      0.05 +
      0.05 +
      0.025 / 2 +
      0.025;
    expect(metrics(smooth(), bumpy()).mmtap).toEqual(is(sum, 12));
    expect(metrics(smooth(), lost()).mmtap.value).toBeLessThan(sum);
  });

  test("drops null parts, and takes the suite's weights", () => {
    const refused = digests(episode([user(OPENING), agent('No.')], { goal: false }));
    expect(metricsOf(refused).mmtap).toEqual(is(0.05 / 0.35, 2));
    expect(metricsOf(refused, { weights: { ues: 0.3 } }).mmtap).toEqual(is(0.5, 2));
  });
});

test('each metric points at the turns that it counted', () => {
  const one = bumpy();
  const at = (key) =>
    measuresOf(one)[key].marks.map(({ event }) => one.events[event].said || one.events[event].tool);
  expect(at('cfa')).toEqual(['find_user', 'get_order', 'get_order', 'cancel_order']);
  expect(at('err')).toEqual(['Cancel order W123.']);
  expect(at('ues')).toEqual(['W as in Whiskey, one, two, three.']);
  expect(at('sp')).toEqual([ASK.said]);
});

test('a figure that is short of 1 is never shown as 1', () => {
  expect([1, 0.999, 0.5, null].map(showValue)).toEqual(['1.00', '0.99', '0.50', '–']);
});
