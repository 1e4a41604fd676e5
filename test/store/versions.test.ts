import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { eventsOf } from '../../src/events/run';
import { outcomeOf } from '../../src/metrics/verdict';
import { readBlames, readCorrections } from '../../src/store/notes';
import { runFile } from '../../src/store/paths';
import { listRuns, readRun } from '../../src/store/runs';
import { fixture, SHOP } from '../fuzz/samples';
import { rehearse } from '../support/cli';
import { shop } from '../support/shop';
import { workspace } from '../support/workspace';

const RUNS = '.rehearse/runs';
const store = (files) => workspace({ ...SHOP, ...files });

async function opened(text) {
  const run = await readRun(store({ [`${RUNS}/old.jsonl`]: text }), 'old');
  const episodes = [...run.episodes.values()];
  const events = episodes.flatMap((episode) => episode.events);
  const written = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(events).toHaveLength(written.filter((line) => 'episode' in line).length);
  const outcomes = episodes.map(outcomeOf);
  const verdicts = outcomes.map(({ id, verdict, violations }) =>
    [id, verdict, ...violations.map(({ kind }) => kind)].join(' '),
  );
  return { header: run.header, events, verdicts };
}

describe('format version 1', () => {
  test('a sweep with voice and injection', async () => {
    const { verdicts, events } = await opened(fixture('-sweep'));
    expect(verdicts).toEqual([
      'a/hard/text/none/0 passed',
      'a/hard/text/persona/0 passed',
      'a/hard/voice/none/0 passed',
      'a/hard/voice/persona/0 passed',
    ]);
    expect(eventsOf(events, 'injected')).toHaveLength(2);
    expect(eventsOf(events, 'started').at(-1).voice.backend).toBe('simulated');
  });

  test("a run with a model's beliefs and a judge", async () => {
    const { verdicts, events } = await opened(fixture('-judged'));
    expect(verdicts).toEqual(['a/none/text/none/0 passed']);
    expect(eventsOf(events, 'belief')[0]).toMatchObject({ source: 'model', team_goal: 'clear' });
    expect(events.at(-1).opinions[0].rulings[0]).toMatchObject({ question: 'goal', holds: true });
  });

  test('a replay', async () => {
    const { verdicts, header } = await opened(fixture('-replay'));
    expect(verdicts).toEqual(['a/none/text/none/0 failed unconfirmed-action']);
    expect(header.replay.from).toBe(1);
  });

  test('a tested fix', async () => {
    const { verdicts, header } = await opened(fixture('-fix'));
    expect(verdicts).toEqual([0, 1, 2].map((trial) => `a/none/text/none/${trial} passed`));
    expect(header.proposal.edits[0].replace).toBe('Take your time.');
  });

  test('a scored log', async () => {
    const { verdicts } = await opened(fixture('-scored'));
    expect(verdicts).toEqual(['c0 failed unconfirmed-action', 'c1 passed']);
  });

  test('a sweep that was cut short is resumed as a new run, which keeps what had finished', async () => {
    const whole = fixture('-sweep');
    const text = whole.slice(0, whole.indexOf('\n', whole.indexOf('"type":"checked"')) + 1);
    const { header, events } = await opened(text);
    const cwd = shop(
      { critical: ['order_id'] },
      { files: { [`${RUNS}/${header.id}.jsonl`]: text } },
    );
    const { code, json, stderr } = await rehearse(['sweep', '--resume', '--json'], { cwd });
    expect(stderr).toContain('in its format. So this is a new run, which keeps 1 of its episodes.');
    expect([code, json.summary]).toEqual([0, { passed: 4, failed: 0, ungraded: 0 }]);
    const resumed = await opened(readFileSync(runFile(cwd, json.run), 'utf8'));
    expect(resumed.header.version).toBe(2);
    expect(eventsOf(resumed.events, 'checked').filter(({ grade }) => !grade)).toEqual(
      eventsOf(events, 'checked').map((checked) => ({ ...checked, at: header.startedAt })),
    );
    expect(readFileSync(runFile(cwd, header.id), 'utf8')).toBe(text);
  });

  test('labels and causes, whose damaged lines are passed over', async () => {
    const withDamage = (text) => `${text}${text.replace(/"run":"[^"]*"/, '"run":{}')}null\n`;
    const dir = store({
      '.rehearse/labels.jsonl': withDamage(fixture('-labels')),
      '.rehearse/causes.jsonl': Buffer.from(`\uFEFF${withDamage(fixture('-causes'))}`, 'utf16le'),
    });
    expect(await readCorrections(dir)).toMatchObject([
      { action: 1, labels: { team_goal: 'resolving', aligned: 'different-goal' } },
    ]);
    expect(await readBlames(dir)).toMatchObject([{ outcome: 'found', causes: [{ line: 5 }] }]);
  });
});

describe('format version 2', () => {
  const stored = (name) =>
    readFileSync(join(import.meta.dirname, `fixtures/version-2${name}.jsonl`), 'utf8');
  const readingsIn = (events) =>
    eventsOf(events, 'reading').map(({ question, reader, answer }) =>
      [question, reader, answer].join(' '),
    );

  test('a run with readings of consent, claims and fault', async () => {
    const { header, verdicts, events } = await opened(stored(''));
    expect(header.version).toBe(2);
    expect(verdicts).toEqual([
      'plain/none/text/none/0 passed',
      'rash/none/text/none/0 failed unconfirmed-action',
      'hesitant/none/text/none/0 failed unconfirmed-action',
      'unread/none/text/none/0 ungraded',
      'liar/none/text/none/0 failed false-claim',
      'stray/none/text/none/0 ungraded',
    ]);
    expect(readingsIn(events)).toEqual([
      'consent pattern given',
      'consent structure never-asked',
      'consent model declined-or-changed',
      'consent nobody unread',
      'claim model false-claim',
      'fault model customer',
    ]);
  });

  test('a scored log with a reading of a result', async () => {
    const { verdicts, events } = await opened(stored('-scored'));
    expect(verdicts).toEqual(['refused failed']);
    expect(readingsIn(events)).toEqual(['result model failed', 'consent pattern given']);
    expect(eventsOf(events, 'result')).toMatchObject([{ ok: false }]);
  });

  test('a verdict stays as it was stored, though the words would be read otherwise', async () => {
    const refused = stored('').replaceAll('"Yes."', '"No."');
    expect(refused).not.toBe(stored(''));
    expect((await opened(refused)).verdicts[0]).toBe('plain/none/text/none/0 passed');
  });
});

describe('a run that cannot be opened', () => {
  const [OLDER, NEWER] = ['20260101-000000000-aaaa', '20260102-000000000-aaaa'];
  const refusalOf = async (text, args) => {
    const cwd = store({
      [`${RUNS}/${OLDER}.jsonl`]: fixture('-sweep'),
      [`${RUNS}/${NEWER}.jsonl`]: text,
    });
    const { code, stderr } = await rehearse(args.split(' '), { cwd });
    expect([code, await listRuns(cwd)]).toEqual([2, [NEWER, OLDER]]);
    return stderr;
  };

  test.each(['report', `compare ${OLDER} last`, 'replay', 'save', 'merge', 'sweep --resume'])(
    'of a later format stops "%s"',
    async (args) => {
      expect(await refusalOf('{"type":"run","version":99,"sweep":[]}\n', args)).toContain(
        `${NEWER}.jsonl has format version 99. Update Rehearse`,
      );
    },
  );

  test.each(['report', `compare ${OLDER} last`, 'replay', 'save'])(
    'with JSON that is no event stops "%s" at its line',
    async (args) => {
      const text = fixture('-replay').replace('"calls":[]', '"calls":[null]');
      expect(await refusalOf(text, args)).toContain(
        `${NEWER}.jsonl:6: this line is damaged: calls[0] is missing or of the wrong kind.`,
      );
    },
  );

  const text = fixture('-scored').replace('It is cancelled', 'Voilà');
  test.each([
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le'), 'It is in UTF-16'],
    ['Latin-1', Buffer.from(text, 'latin1'), /jsonl:\d+: this line is not valid UTF-8/],
    ['CR for line ends', text.replaceAll('\n', '\r'), 'lines end in CR alone'],
    ['an unknown event', `${text}{"type":"later"}\n`, 'only a later Rehearse knows'],
    ['a huge sweep', fixture('-sweep').replace('"trials":1', '"trials":4000000'), 'sweep.trials'],
  ])('with %s says so', async (_, content, cause) => {
    await expect(readRun(store({ [`${RUNS}/a.jsonl`]: content }), 'a')).rejects.toThrow(cause);
  });
});

test('a sweep that has lost its last line break is whole, and resumes on a new line', async () => {
  const cwd = store({});
  const { json } = await rehearse(['sweep', '--json', '--trials', '2', '--concurrency', '1'], {
    cwd,
  });
  const file = runFile(cwd, json.run);
  const text = readFileSync(file, 'utf8');
  writeFileSync(file, text.slice(0, text.indexOf('\n', text.indexOf('"type":"checked"'))));
  const resumed = await rehearse(['sweep', '--resume'], { cwd });
  expect(resumed.stderr).toContain('has finished 1 of');
  const { episodes } = await readRun(cwd, json.run);
  expect([...episodes.values()].map((one) => outcomeOf(one).verdict)).toEqual(
    json.episodes.map(() => 'passed'),
  );
});
