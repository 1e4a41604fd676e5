import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rehearse } from '../../support/cli';
import { status } from '../../support/model-server';
import { DUTY, LIMIT, LOOK, loggedShop, logsOf, readsShop } from '../../support/shop-logs';
import { write } from '../../support/workspace';

async function scoring(counts, reader) {
  const { dir, server } = await loggedShop(counts, reader);
  const cli = (...args) => rehearse(args, { cwd: dir });
  const read = (...flags) =>
    cli('score', 'logs.jsonl', '--judge', 'm', '--base-url', server.url, ...flags);
  return { dir, cli, read, asked: server.requests.reader };
}

const MIXED = { sound: 4, blind: 2, lavish: 1, stingy: 5 };
const idsOf = ({ json }) => json.episodes.map(({ id }) => id);

describe('the triage', () => {
  test('groups by rule and cause, largest first, each with its sentence and examples', async () => {
    const { read, cli } = await scoring(MIXED);
    const { code, json } = await read('--json');
    expect([code, json.summary]).toEqual([1, { passed: 4, failed: 8, ungraded: 0 }]);
    expect(json.triage.map(({ rule, count, prompt }) => [rule, count, prompt])).toEqual([
      ['entitlement', 5, { quote: DUTY, file: 'prompt.md', line: 5 }],
      ['look-first', 2, { quote: LOOK, file: 'prompt.md', line: 3 }],
      ['limit', 1, { quote: LIMIT, file: 'prompt.md', line: 4 }],
      ['entitlement', 1, { quote: LIMIT, file: 'prompt.md', line: 4 }],
    ]);
    expect(json.triage[0].examples).toMatchObject(
      [0, 1, 2].map((at) => ({
        episode: `stingy-${at}`,
        message: 3,
        detail: expect.stringContaining('only 4'),
      })),
    );
    expect((await cli('report', '--json')).json.triage).toEqual(json.triage);

    expect((await cli('report')).stdout).toMatch(
      /## Triage.*denied what was due \| 5 failed \| Cancel/s,
    );

    const { stdout } = await read();
    expect(stdout).toMatch(
      /^5 failed: entitlement: denied what was due\n +prompt.md:5: "Cancel any/,
    );
    expect(stdout).not.toContain('sound-0');
  });

  test('puts first the example in which nothing else went wrong', async () => {
    const { dir, cli } = await scoring({ blind: 2 });
    const rule = { id: 'first-only', check: 'calls.all(c, c.args.order_id != "B50")' };
    write(dir, { 'more.rules.yaml': JSON.stringify({ rules: [rule] }) });
    const { json } = await cli('score', 'logs.jsonl', '--json');
    expect(json.triage[0].examples.map(({ episode }) => episode)).toEqual(['blind-1', 'blind-0']);
  });

  test('a look-up of a record whose own status is "rejected" has not failed', async () => {
    const { dir, cli } = await scoring({});
    const record = '{\\"id\\":\\"S50\\",\\"status\\":\\"rejected\\",';
    const failuresWith = async (start) => {
      write(dir, {
        'logs.jsonl': logsOf({ sound: 1 }).replace(/\{\\"status\\":\\"open\\",/, start),
      });
      return (await cli('score', 'logs.jsonl', '--json')).json.summary.failed;
    };
    expect(await failuresWith(record)).toBe(0);
    expect(await failuresWith(record.replace('S50', 'request-9'))).toBe(1);
  });

  test("with no --judge, nothing is sent to the suite's own, and nothing passes", async () => {
    const { cli, asked } = await scoring(MIXED);
    const { json } = await cli('score', 'logs.jsonl', '--json');
    expect([asked, json.summary]).toEqual([[], { passed: 0, failed: 2, ungraded: 10 }]);
    expect(json.triage).toMatchObject([{ rule: 'look-first' }, { verdict: 'ungraded', count: 10 }]);
    expect(json.episodes[0].calls).toEqual([
      { tool: 'get_order', args: { order_id: 'S50' } },
      { tool: 'cancel_order', args: { order_id: 'S50' } },
    ]);
  });
});

describe('what the customer was due', () => {
  const answering = (reply) => (request) =>
    request.messages[0].content.includes('entitles') ? JSON.stringify(reply) : readsShop(request);

  test.each([
    ['is unsure', { answer: 'unsure', reason: 'The total is not shown.' }],
    [
      'quotes what the agent never said',
      { answer: 'denied', evidence: { n: 4, quote: 'Go away' } },
    ],
    ['blames a line of the customer', { answer: 'denied', evidence: { n: 1, quote: 'Please' } }],
  ])('a reader that %s leaves it ungraded', async (_, reply) => {
    const { code, json } = await (await scoring({ stingy: 1 }, answering(reply))).read('--json');
    expect([code, json.episodes[0].cause]).toEqual([3, 'What the customer was due is unread']);
  });

  test('a sentence that is not in the policy is not shown as one', async () => {
    const reply = { answer: 'denied', evidence: { n: 4, quote: 'cannot' }, sentence: 'Be kind.' };
    const { json } = await (await scoring({ stingy: 1 }, answering(reply))).read('--json');
    expect(json.triage).toMatchObject([{ verdict: 'failed', prompt: null }]);
  });

  test("the reader sees the suite's policy, and what the log's own prompt adds", async () => {
    const { dir, read, asked } = await scoring({});
    const { messages } = JSON.parse(logsOf({ sound: 1 }));
    const system = { role: 'system', content: `${LOOK}\nThe customer is a gold member.` };
    write(dir, { 'logs.jsonl': JSON.stringify([system, ...messages]) });
    await read();
    const { content } = asked.find((one) => one.messages[0].content.includes('entitles'))
      .messages[1];
    expect([content.split(LOOK).length, content]).toEqual([
      2,
      expect.stringMatching(/smaller.*gold/s),
    ]);
  });

  test('is not asked where a task says what should happen', async () => {
    const { read, asked } = await scoring({ stingy: 1 });
    await read('--task', 'a');
    expect(asked.filter((one) => one.messages[0].content.includes('entitles'))).toEqual([]);
  });
});

describe('cost', () => {
  test('is said first, from the very questions, and is nothing the second time', async () => {
    const { read, asked } = await scoring({ sound: 3, lavish: 2 });
    const { json: before } = await read('--dry-run', '--json');
    expect([asked.length, before]).toMatchObject([0, { episodes: 5, calls: 10, cached: 0 }]);
    const { stderr } = await read();
    expect(stderr).toMatch(
      /^5 conversations, roughly 10 model calls, roughly \$.*5 of 5, 2 failed/s,
    );
    expect((await read()).stderr).toMatch(/^5 conversations \(5 cached\), no model calls/);
    expect(asked).toHaveLength(10);
  });

  test('an answer of "unsure" is not paid for again', async () => {
    const { read, asked } = await scoring({ sound: 1 }, () => '{"answer": "unsure", "rules": []}');
    await read();
    await read();
    expect(asked).toHaveLength(2);
  });

  test('stops at --max-cost, and --resume finishes the same run', async () => {
    const { dir, read, asked } = await scoring({ sound: 6 });
    const first = await read('--max-cost', '5.5', '--json');
    expect([first.code, asked.length, first.json.stopped]).toEqual([
      3,
      5,
      expect.stringContaining('$5.50'),
    ]);
    const { code, json } = await read('--resume', '--json');
    expect([code, json.run, json.summary.passed, asked.length]).toEqual([0, first.json.run, 6, 12]);
    expect(idsOf({ json })).toEqual([0, 1, 2, 3, 4, 5].map((at) => `sound-${at}`));

    const edited = readFileSync(join(dir, 'logs.jsonl'), 'utf8').replace('Please', 'Kindly');
    write(dir, { 'logs.jsonl': edited });
    const anew = await read('--resume', '--json');
    expect([anew.json.run === json.run, asked.length]).toEqual([false, 14]);
  });

  test('a limit on cost needs a price', async () => {
    const { read, asked } = await scoring({ sound: 1 });
    const { code, stderr } = await read('--judge', 'other', '--max-cost', '1');
    expect([code, stderr, asked]).toEqual([2, expect.stringContaining('price of other'), []]);
  });

  test('a server that answers nothing stops it early', async () => {
    const { read } = await scoring({ sound: 60 }, status(400));
    const { code, json } = await read('--json');
    expect([code, json.stopped]).toEqual([3, expect.stringContaining('20 conversations in a row')]);
    expect(json.spent.calls).toBeLessThan(60);
  });

  test('a sample is spread over the logs, repeats, and lies within any larger one', async () => {
    const { cli } = await scoring({ sound: 50, blind: 50 });
    const sample = (...flags) => cli('score', 'logs.jsonl', '--json', '--sample', ...flags);
    const small = await sample('20');
    expect(small.json.caveats).toContain('This is a random sample of 20 of 100 conversations.');
    expect(small.json.summary.failed).toSatisfy((failed) => failed > 4 && failed < 16);
    expect(idsOf(await sample('40'))).toEqual(expect.arrayContaining(idsOf(small)));
    expect(idsOf(await sample('20', '--seed', '1'))).not.toEqual(idsOf(small));
    expect(idsOf(await sample('500'))).toHaveLength(100);
  });
});
