import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { eventsOf } from '../../src/events/run';
import { outcomeOf } from '../../src/metrics/verdict';
import { readBlames } from '../../src/store/blames';
import { readCorrections } from '../../src/store/corrections';
import { runFile } from '../../src/store/paths';
import { listRuns, readRun } from '../../src/store/run-reader';
import { fixture, SHOP } from '../fuzz/samples';
import { rehearse } from '../support/cli';
import { workspace } from '../support/workspace';

const RUNS = '.rehearse/runs';
const store = (files) => workspace({ ...SHOP, ...files });

describe('format version 1', () => {
  async function opened(name) {
    const text = fixture(name);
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

  test('a sweep with voice and injection', async () => {
    const { verdicts, events } = await opened('-sweep');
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
    const { verdicts, events } = await opened('-judged');
    expect(verdicts).toEqual(['a/none/text/none/0 passed']);
    expect(eventsOf(events, 'belief')[0]).toMatchObject({ source: 'model', team_goal: 'clear' });
    expect(events.at(-1).opinions[0].rulings[0]).toMatchObject({ question: 'goal', holds: true });
  });

  test('a replay', async () => {
    const { verdicts, header } = await opened('-replay');
    expect(verdicts).toEqual(['a/none/text/none/0 failed unconfirmed-action']);
    expect(header.replay.from).toBe(1);
  });

  test('a tested fix', async () => {
    const { verdicts, header } = await opened('-fix');
    expect(verdicts).toEqual([0, 1, 2].map((trial) => `a/none/text/none/${trial} passed`));
    expect(header.proposal.edits[0].replace).toBe('Take your time.');
  });

  test('a scored log', async () => {
    const { verdicts } = await opened('-scored');
    expect(verdicts).toEqual(['c0 failed unconfirmed-action', 'c1 passed']);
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
      expect(await refusalOf('{"type":"run","version":2,"sweep":[]}\n', args)).toContain(
        `${NEWER}.jsonl has format version 2. Update Rehearse`,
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
