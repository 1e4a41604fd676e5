import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { showFile } from '../../src/cli/output';

import { StoredRun } from '../../src/store/stored-run';
import { loadSuite } from '../../src/suite/load';
import { almanacFiles } from '../../src/workflows/almanac/export';
import { locateSuite } from '../../src/workflows/locate';
import { readLogs } from '../support/logs';
import { workspace } from '../support/workspace';
import { DIALECTS, fixture, LOGS, OWN_TOOLS, PARCELS, SHOP, TAU2_RESULTS, TRACES } from './samples';

const SAVED_AS = {
  'a byte-order mark': (text) => Buffer.from(`\uFEFF${text}`),
  CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'no last line break': (text) => Buffer.from(text.trimEnd()),
  CR: (text) => Buffer.from(text.replaceAll('\n', '\r')),
  'UTF-16 LE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'UTF-16 BE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
};

const folder = (files, save = (text) => Buffer.from(text)) =>
  workspace(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, save(text)])));

async function meaningOf(dir) {
  const { suite, tasks, personas, tools, findings } = await loadSuite(dir);
  return {
    findings,
    config: suite.config,
    prompt: suite.prompt.map(({ text }) => text.trim()),
    state: suite.domain.state,
    tools: tools.map(({ info }) => info),
    tasks: tasks.map(({ task }) => task.spec),
    personas: personas.map(({ persona }) => persona),
  };
}

describe.each(Object.entries(SAVED_AS))('saved with %s', (_, save) => {
  test('every file of a suite means the same', async () => {
    for (const files of [PARCELS, OWN_TOOLS, SHOP])
      expect(await meaningOf(folder(files, save))).toEqual(await meaningOf(folder(files)));
  });

  test('logs and results mean the same', () => {
    const files = { ...LOGS, ...DIALECTS, ...TRACES, ...TAU2_RESULTS };
    const [clean, saved] = [folder(files), folder(files, save)];
    for (const name of Object.keys(files))
      expect(readLogs(saved, name)).toEqual(readLogs(clean, name));
  });
});

test.each(['a byte-order mark', 'CRLF', 'no last line break'])(
  'a stored run with %s means the same',
  async (name) => {
    const summary = (save) =>
      new StoredRun(join(folder({ a: fixture('-judged') }, save), 'a')).summary();
    expect(await summary(SAVED_AS[name])).toEqual(await summary(undefined));
  },
);

test('file names in capitals mean the same', async () => {
  const files = Object.entries(PARCELS).map(([name, text]) => [
    /rehearse|task|persona/.test(name) ? name.toUpperCase() : name,
    text,
  ]);
  const capitals = await meaningOf(folder(Object.fromEntries(files)));
  expect(capitals).toEqual(await meaningOf(folder(PARCELS)));
});

test("a log's roles may be in capitals or padded", () => {
  const text = LOGS['log.json'];
  const dir = folder({ clean: text, typed: text.replaceAll('"user"', '" User "') });
  expect(readLogs(dir, 'typed')[0].messages).toEqual(readLogs(dir, 'clean')[0].messages);
});

const edited = (file, from, to) => ({ [file]: Buffer.from(SHOP[file].replace(from, to)) });

test.each([
  [{ 'prompt.md': Buffer.from('Hi.\nCafé', 'latin1') }, 'prompt.md:2 This line is not valid UTF-8'],
  [{ 'prompt.md': Buffer.from('Hi.', 'utf16le').swap16() }, 'UTF-16 without a byte-order mark'],
  [edited('state.json', /^/, '```json\n'), 'state.json:1 This is a Markdown fence'],
  [edited('shop.domain.yaml', 'irreversible', 'Irreversible'), 'Did you mean "irreversible"?'],
  [edited('rehearse.yaml', 'prompt.md', '"texts\\prompt.md"'), 'a backslash starts an escape'],
  [edited('rehearse.yaml', 'prompt.md', '"texts\\new.md"'), 'a backslash starts an escape'],
])('what cannot be read names its cause: %#', async (files, cause) => {
  const [{ file, line, message }] = (await loadSuite(folder({ ...SHOP, ...files }))).findings;
  expect(`${file}:${line} ${message}`).toContain(cause);
});

describe('paths', () => {
  test('backslashes and spaces in a suite lead to the same files', async () => {
    const { suite, files } = await loadSuite(
      folder({
        'rehearse.yaml': "prompt: .\\my texts\\prompt.md\ndomain: 'the shop\\shop.domain.yaml'",
        'my texts/prompt.md': 'Hi.',
        'the shop/shop.domain.yaml': 'state: ..\\my data\\state.json\nimport: api\\tools.json',
        'the shop/api/tools.json': OWN_TOOLS['tools.json'],
        'my data/state.json': SHOP['state.json'],
      }),
    );
    expect(suite.domain.state.orders.W1.total).toBe(84.5);
    expect(files).toEqual([
      'rehearse.yaml',
      'my texts/prompt.md',
      'the shop/shop.domain.yaml',
      'my data/state.json',
      'the shop/api/tools.json',
    ]);
  });

  test('a folder of tasks that is typed in another case picks those tasks', () => {
    const dir = folder({ ...SHOP, 'Refunds/b.task.yaml': SHOP['a.task.yaml'] });
    // A link stands in for a file system that ignores case.
    if (!existsSync(join(dir, 'refunds'))) symlinkSync('Refunds', join(dir, 'refunds'));
    expect(locateSuite(join(dir, 'refunds'))).toEqual({ dir, within: 'Refunds' });
  });

  test('a name that starts with two dots is not taken for a way out of the folder', () => {
    expect(showFile('.', '..draft.md')).toBe('..draft.md');
  });

  test('exported sessions get names that Windows allows', () => {
    const sessions = ['aux', 'a:b/c?'].map((id) => ({ id, profiles: {}, steps: [] }));
    const folders = [...almanacFiles(sessions).keys()].map((file) => file.split('/')[0]);
    expect(new Set(folders)).toEqual(new Set(['aux_', 'a-b-c-']));
  });
});
