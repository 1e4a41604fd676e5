import fc from 'fast-check';
import { expect, test } from 'vitest';
import { metricsOf } from '../../src/metrics/figures';
import { newHeader } from '../../src/runner/header';
import { runFile } from '../../src/store/paths';
import { RunWriter } from '../../src/store/run-writer';
import { StoredRun } from '../../src/store/stored-run';
import { agent, call, episode, metrics, user } from '../support/conversation';
import { workspace } from '../support/workspace';

const words = (...texts) =>
  fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...texts) }, fc.string({ unit: 'grapheme' }));
const line = words(
  'It is W123.',
  'W 1 2 8',
  'ada@example.com',
  'Yes.',
  'No, I said W123.',
  'Maybe.',
);
const turn = (voice) =>
  fc.oneof(
    fc.tuple(line, line).map(([said, heard]) => user(said, voice ? heard : said)),
    words('What is your order id?', 'Shall I cancel order W123?', 'Say that again?').map(agent),
    fc
      .tuple(
        fc.constantFrom('find_user', 'get_order', 'cancel_order'),
        words('W123', 'W128', 'ada@example.com'),
        fc.boolean(),
      )
      .map(([tool, value, ok]) =>
        call(tool, { [tool === 'find_user' ? 'email' : 'order_id']: value }, { ok }),
      ),
  );
const runs = fc
  .array(
    fc.boolean().chain((voice) =>
      fc.record({
        voice: fc.constant(voice),
        turns: fc.array(turn(voice), { maxLength: 12 }),
        goal: fc.constantFrom(true, false, null),
        task: fc.constantFrom('a', 'b'),
      }),
    ),
    { maxLength: 8 },
  )
  .map((all) => all.map(({ turns, ...more }, trial) => episode(turns, { ...more, trial })));

const LEAST = { to: -1 };
const UNBOUNDED = ['mrs', 'to', 'ues', 'rtc', 'wer'];

test('every metric is null or within its range', () => {
  const property = fc.property(runs, (episodes) => {
    for (const [key, { value, n }] of Object.entries(metrics(...episodes))) {
      if (n === 0) expect(value, key).toBeNull();
      if (value === null) continue;
      expect(value, key).toBeGreaterThanOrEqual(LEAST[key] ?? 0);
      expect(value, key).toBeLessThan(
        UNBOUNDED.includes(key) ? Number.POSITIVE_INFINITY : 1 + 1e-9,
      );
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a run gives the same metrics once stored and loaded', async () => {
  const dir = workspace();
  const property = fc.asyncProperty(runs, async (episodes) => {
    const header = newHeader({ offline: true, models: {}, tools: [], episodes: episodes.length });
    const writer = RunWriter.create(dir, header);
    for (const { id, events } of episodes)
      for (const event of events) writer.write([{ ...event, episode: id }]);
    writer.close();
    const stored = await new StoredRun(runFile(dir, header.id)).summary();
    expect(metricsOf(stored.episodes.map(({ digest }) => digest))).toEqual(metrics(...episodes));
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});
