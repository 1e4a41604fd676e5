import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { readBlames } from '../../src/store/notes';
import { fixture } from '../fuzz/samples';
import { rehearse } from '../support/cli';
import { ROOT, workspace } from '../support/workspace';

const RUNS = ['test/store/fixtures', 'test/released/fixtures']
  .flatMap((dir) => readdirSync(join(ROOT, dir)).map((name) => `${dir}/${name}`))
  .filter((path) => /version-1(?!-labels|-causes)/.test(path));
const NOTES = {
  '.rehearse/labels.jsonl': fixture('-labels'),
  '.rehearse/causes.jsonl': fixture('-causes'),
};

const linesOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const idsOf = (episodes) => episodes.map(({ id }) => id).sort();

const KEPT = ['episode', 'by', 'said', 'heard', 'calls', 'tool', 'args', 'output'];

/** Each episode's messages and tool results, in order. */
const conversationsOf = (events) =>
  events
    .filter(({ type }) => type === 'message' || type === 'result')
    .map((event) => Object.fromEntries(KEPT.map((key) => [key, event[key]])))
    .sort((a, b) => a.episode.localeCompare(b.episode));

// Verdicts are left out: a version 1 run is graded as it opens, and a corrected result is no break.
test.each(RUNS)('%s opens whole in every format of report', async (path) => {
  const text = readFileSync(join(ROOT, path), 'utf8');
  const [{ id }, ...events] = linesOf(text);
  const ids = [...new Set(events.flatMap(({ episode }) => episode ?? []))].sort();
  const cwd = workspace({ ...NOTES, [`.rehearse/runs/${id}.jsonl`]: text });
  const [html, markdown, junit, csv, sarif] = await Promise.all(
    ['html', 'markdown', 'junit', 'csv', 'sarif'].map(async (format) => {
      const args = ['report', id, '--format', format, '--out', format, '--json'];
      const { code, stderr, json } = await rehearse(args, { cwd });
      expect(code, stderr).toBe(0);
      expect(idsOf(json.episodes)).toEqual(ids);
      return readFileSync(join(cwd, format), 'utf8');
    }),
  );
  const embedded = JSON.parse(html.match(/id="run">(.*?)<\/script>/s)[1]);
  expect(conversationsOf(embedded.events)).toMatchObject(conversationsOf(events));
  expect(idsOf(parse(csv, { columns: true }))).toEqual(ids);
  expect(junit.match(/<testcase /g)).toHaveLength(ids.length);
  expect(JSON.parse(sarif).runs[0].properties.run).toBe(id);
  expect(markdown).toContain(id);
});

test('released labels are exported with their run, and released causes are read', async () => {
  const [{ run, labels }] = linesOf(fixture('-labels'));
  const cwd = workspace({ ...NOTES, [`.rehearse/runs/${run}.jsonl`]: fixture('-judged') });
  const { stderr, code } = await rehearse(['almanac', 'export', '--out', 'tune.jsonl'], { cwd });
  expect(code, stderr).toBe(0);
  const [{ messages }] = linesOf(readFileSync(join(cwd, 'tune.jsonl'), 'utf8'));
  expect(JSON.parse(messages.at(-1).content)).toMatchObject(labels);
  expect(await readBlames(cwd)).toMatchObject(linesOf(fixture('-causes')));
});
