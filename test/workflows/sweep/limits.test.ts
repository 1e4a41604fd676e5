import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { encodeWav } from '../../../src/runner/voice/audio/wav';
import { serve, tone } from '../../runner/voice/support';
import { status } from '../../support/model-server';
import { sweepable, verdicts } from '../../support/sweep';

/** The test server counts 11 tokens in and 7 out, so each call costs $0.18. */
const prices = { m: { input: 10_000, output: 10_000 } };
const busy = (seconds) => status(429, undefined, { 'retry-after': String(seconds) });

describe('limits', () => {
  test('--max-calls is never passed, and resuming pays for the rest only', async () => {
    const { sweep, calls } = await sweepable({ tasks: 10 });
    const { code, json } = await sweep('--max-calls', '3', '--concurrency', '8');
    expect([code, calls.length, json.summary.passed]).toEqual([3, 3, 3]);
    expect(json.stopped).toContain('limit of 3 calls');
    expect([(await sweep('--resume', '--max-calls', '9')).code, calls.length]).toEqual([0, 10]);
  });

  test('--max-cost is never passed, however many calls are made at once', async () => {
    const { sweep, calls } = await sweepable({ tasks: 20, config: { prices } });
    const { json } = await sweep('--max-cost', '1', '--concurrency', '16');
    expect([calls.length, json.spent.cost]).toEqual([5, expect.closeTo(0.9)]);
    // A limit on calls does not lift the one on cost.
    await sweep('--resume', '--max-calls', '100');
    expect(calls).toHaveLength(10);
  });

  test('--max-cost holds when later replies are dearer than the first', async () => {
    const usage = { prompt_tokens: 47, completion_tokens: 7 };
    const dear = status(200, { choices: [{ message: { content: 'Done.' } }], usage });
    const { sweep } = await sweepable({ tasks: 20, agent: ['Done.', dear], config: { prices } });
    const { json } = await sweep('--max-cost', '3', '--concurrency', '16');
    expect(json.spent.cost).toBeCloseTo(0.18 + 5 * 0.54);
  });

  test('calls for speech count towards --max-calls, and their cost is unknown', async () => {
    let spoken = 0;
    const origin = await serve(async (request, response) => {
      spoken++;
      await buffer(request);
      if (request.url.endsWith('/speech')) response.end(encodeWav(tone(440)));
      else status(200, { text: 'Hello.' })(request, response);
    });
    const voice = { backend: 'openai', base_url: `${origin}/v1` };
    const { sweep } = await sweepable({ tasks: 6, config: { voice } });
    const { json } = await sweep('--modality', 'voice', '--max-calls', '4');
    expect([spoken, json.spent]).toEqual([4, { calls: 4, cost: null }]);
    expect(json.stopped).toContain('limit of 4 calls');
  });

  test('every role is in the total, and in the limit that the suite sets', async () => {
    const config = { prices, sweep: { max_cost: 1.1, injections: ['context'] } };
    const { sweep } = await sweepable({ config, judge: ['{}'], context: ['{}'] });
    const { json } = await sweep();
    expect(
      Object.entries(json.usage)
        .map(([role, { cost }]) => `${role} ${cost.toFixed(2)}`)
        .sort(),
    ).toEqual(['agent 0.36', 'context 0.36', 'judge 0.36']);
    expect(json.summary).toEqual({ passed: 2, failed: 0, ungraded: 1 });
  });

  test('with no price the cost is unknown, and --max-cost refuses to pretend', async () => {
    const { sweep, calls } = await sweepable();
    const refused = await sweep('--max-cost', '5');
    expect([refused.code, calls.length, refused.json.error]).toEqual([
      2,
      0,
      expect.stringContaining('price of m is unknown'),
    ]);
    expect((await sweep('--dry-run')).json).toMatchObject({ cost: null, unpriced: ['m'] });
    const { json, stderr } = await sweep();
    expect([json.usage.agent.cost, json.spent.cost]).toEqual([null, null]);
    expect(stderr).not.toContain('$');
  });

  test('a reply that is cut short counts towards --max-cost, since it is paid for', async () => {
    const usage = { prompt_tokens: 11, completion_tokens: 7 };
    const agent = [
      status(200, { choices: [{ message: { content: 'Do' }, finish_reason: 'length' }], usage }),
    ];
    const { sweep, calls } = await sweepable({ agent, config: { prices } });
    expect([(await sweep('--max-cost', '0.5')).json.spent.cost, calls.length]).toEqual([
      expect.closeTo(0.36),
      2,
    ]);
  });

  test('--max-cost stops if the server counts no tokens', async () => {
    const agent = [status(200, { choices: [{ message: { content: 'Done.' } }] })];
    const { sweep, calls } = await sweepable({ agent, config: { prices } });
    expect([(await sweep('--max-cost', '5')).json.stopped, calls.length]).toEqual([
      expect.stringContaining('no token counts'),
      1,
    ]);
  });

  test('no more calls are under way than --concurrency', async () => {
    let [now, most] = [0, 0];
    const slow = async () => {
      most = Math.max(most, ++now);
      await sleep(100);
      now--;
      return 'Done.';
    };
    await (await sweepable({ tasks: 12, agent: [slow] })).sweep('--concurrency', '3');
    expect(most).toBe(3);
  });
});

describe('a server that refuses', () => {
  test.each([
    [status(429, { error: { message: 'No credit', code: 'insufficient_quota' } }), 'Add credit'],
    [status(401), 'No key was sent'],
    [status(404), "Check the model's name"],
    [busy(10_800), 'a wait of 3 h'],
  ])(
    'stops the sweep at once, keeps its results and says what to do (%#)',
    async (refusal, advice) => {
      const { sweep, calls } = await sweepable({
        tasks: 6,
        agent: ['Done.', 'Done.', refusal, 'Done.'],
      });
      const stopped = await sweep();
      expect([stopped.code, verdicts(stopped), calls.length]).toEqual([3, 'ppuuuu', 3]);
      expect(stopped.stderr).toContain(advice);
      expect(verdicts(await sweep('--resume'))).toBe('pppppp');
    },
  );

  test('Retry-After is a visible wait that all workers share', { tags: 'slow' }, async () => {
    const times = [];
    const timed = (reply) => async (body, response) => {
      times.push(Date.now());
      if (typeof reply === 'function') return reply(body, response);
      return sleep(300, reply);
    };
    const { sweep } = await sweepable({ tasks: 8, agent: [timed(busy(2)), timed('Done.')] });
    const result = await sweep('--concurrency', '4');
    expect(verdicts(result)).toBe('pppppppp');
    expect(result.stderr).toMatch(/answered 429.*All calls to it wait 2 s/);
    expect(Math.min(...times.slice(4)) - times[0]).toBeGreaterThanOrEqual(1950);
  });

  test('a wait of 90 s can be cancelled', { tags: 'slow' }, async () => {
    const running = (await sweepable({ agent: [busy(90)] })).sweep();
    running.child.stderr.on(
      'data',
      (text) => text.includes('wait 90 s') && running.child.kill('SIGINT'),
    );
    const { code, json } = await running;
    expect([code, json.episodes[0].ending.reason]).toEqual([3, 'cancelled']);
  });

  test('one that takes only two calls at a time slows the sweep down, and loses no episode', {
    tags: 'slow',
  }, async () => {
    let now = 0;
    const narrow = async (body, response) => {
      if (now >= 2) return status(429)(body, response);
      now++;
      await sleep(20);
      now--;
      return 'Done.';
    };
    const { sweep, calls } = await sweepable({ tasks: 32, agent: [narrow] });
    expect((await sweep('--concurrency', '32')).json.summary.passed).toBe(32);
    expect(calls.length).toBeLessThan(32 * 4);
  });

  test('one that is down ends the sweep after twenty episodes', async () => {
    const { sweep, calls } = await sweepable({ tasks: 40, agent: [status(400)] });
    expect([(await sweep()).json.stopped, calls.length]).toEqual([
      expect.stringContaining('20 episodes in a row'),
      20,
    ]);
  });
});
