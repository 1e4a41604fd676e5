import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseJson } from '../../src/base/data/json';
import { startOf } from '../../src/base/text/finding';
import { readJson } from '../../src/base/text/json-text';
import { readSessions } from '../../src/formats/almanac/read';

import { loadSuite } from '../../src/suite/load';
import { parseYaml } from '../../src/suite/yaml/parse';
import { cursorAt } from '../../src/views/language/cursor';
import { importTau2 } from '../../src/workflows/import';
import { compileExpression, compilePath } from '../../src/world/cel/expression';
import { rehearse } from '../support/cli';
import { readLogs } from '../support/logs';
import { shop } from '../support/shop';
import { workspace } from '../support/workspace';
import { SESSION, TAU2_DATA } from './samples';

const DEEP = 'nested more than 100 levels deep';
const nested = (depth) => `${'['.repeat(depth)}1${']'.repeat(depth)}`;
const lines = (length, line) => Array.from({ length }, (_, at) => line(at)).join('\n');

describe('JSON', () => {
  test('100 levels are read, and brackets in a text are not levels', () => {
    expect(parseJson(nested(100))).toEqual(JSON.parse(nested(100)));
    const text = `\\"${'['.repeat(500)}\\`;
    expect(parseJson(JSON.stringify([text, text]))).toEqual([text, text]);
  });

  test.each([
    ['just too deep', nested(101), 100],
    ['far too deep', nested(500_000), 100],
    ['after a comment with a quote', `/*"*/${'['.repeat(500_000)}`, 105],
  ])('%s is refused at the bracket', (_, text, start) => {
    expect(parseJson(text)).toBeUndefined();
    expect(readJson(text)).toMatchObject({ problem: expect.stringContaining(DEEP), start });
  });
});

describe('YAML', () => {
  const chain = (length, value) =>
    `a0: &a0 { x: 1 }\n${lines(length, (at) => `a${at + 1}: &a${at + 1} ${value(`*a${at}`)}`)}`;

  test('100 levels are read', () => {
    expect(parseYaml('a.yaml', nested(100)).documents[0].read()).toEqual(parseJson(nested(100)));
  });

  test.each([
    ['brackets', `a: 1\nb: ${nested(200_000)}`, 2, DEEP],
    ['dashes', `${'- '.repeat(200_000)}x`, 1, DEEP],
    ['indentation', lines(2000, (at) => `${' '.repeat(at)}a:`), 102, DEEP],
    ['a chain of aliases', chain(150, (alias) => `[${alias}]`), 100, DEEP],
    ['doubling aliases', chain(40, (alias) => `[${alias}, ${alias}]`), 19, 'a million values'],
    ['doubling merges', chain(40, (one) => `{ <<: [${one}, ${one}] }`), 18, 'a million values'],
    ['a long text', `a: &a ${'x'.repeat(1e5)}\nb: [${'*a,'.repeat(600)}]`, 2, 'million characters'],
    ['a cycle', 'a: &a\n  b: [*a]', 2, 'inside its own anchor'],
    ['a merge of itself', 'a: &a\n  <<: *a', 2, 'inside its own anchor'],
  ])('too much by %s is refused on its line', (_, text, line, cause) => {
    const [first] = parseYaml('a.yaml', text).findings;
    expect(first).toMatchObject({ line, message: expect.stringContaining(cause) });
    expect(() => cursorAt(text, 150)).not.toThrow();
  });

  test('a task that is too deep, or has too many aliases, leaves the others sound', async () => {
    const task = (id, more) =>
      `  - { id: ${id}, user: { goal: Hi }, expect: { says: [x] }${more} }`;
    const text = [
      chain(40, (alias) => `[${alias}, ${alias}]`).replace(/^a/gm, 'x-a'),
      'tasks:',
      task('deep', `, setup: { a: ${nested(5000)} }`),
      task('wide', ', setup: { a: *a18 }'),
      task('sound', ''),
    ].join('\n');
    const { tasks } = await loadSuite(shop({}, { files: { 'a.task.yaml': text } }));
    expect(tasks.filter((entry) => entry.task).map(({ id }) => id)).toEqual(['sound']);
  });
});

describe('CEL', () => {
  const site = { location: { ...startOf('a.yaml'), line: 7 }, names: ['items', 'text', 'lazy'] };
  const items = Array.from({ length: 1000 }, (_, at) => at);
  const scope = { items, text: 'a'.repeat(100_000) };
  const doubled = (start, twice) =>
    `cel.bind(x, ${start}, ${`cel.bind(x, ${twice}, `.repeat(45)}x${')'.repeat(46)}`;
  const STEPS = 'more than 10,000,000 steps';
  const LONG = 'longer than 10,000,000 characters';

  test.each([
    ['items.map(a, items.filter(b, b < a).size()).sum()', 499_500],
    [`${'1 + '.repeat(98)}1`, 99],
    ['"ab-cd".matches("^([a-z]+-?)+$") && !text.matches("b+$")', true],
    [`${'false || '.repeat(94)}items.exists(a, a.x || a == 9)`, true],
    ['"a,b".split(",").join("-")', 'a-b'],
  ])('heavy but ordinary work is done: %#', (source, value) => {
    expect(compileExpression(source, site)(scope)).toBe(value);
  });

  test.each([
    ['length', `"${'a'.repeat(20_000)}"`, 'longer than 20,000 characters'],
    ['brackets', nested(5000), DEEP],
    ['a chain', `${'1+'.repeat(5000)}1`, DEEP],
    ['signs', `${'!'.repeat(19_000)}true`, DEEP],
    ['nested loops', 'items.map(a, items.map(b, items.map(c, 1)))', STEPS],
    [
      'loops whose error is swallowed',
      'items.all(a, items.all(b, items.all(c, true))) || true',
      STEPS,
    ],
    ['errors that are swallowed', 'items.exists(a, items.exists(b, b.x))', STEPS],
    ['searches in loops', 'items.all(a, items.all(b, b in items))', STEPS],
    ['a doubling text', doubled('"a"', 'x + x'), LONG],
    ['a doubling list', doubled('[1]', 'x + x'), STEPS],
    ['shared parts', doubled('[1]', '[x, x]'), STEPS],
    ['replace', 'text.replace("a", text)', LONG],
    ['join', 'text.split("").join(text)', LONG],
    ['backtracking', 'text.matches("^(a+)+b")', 'takes more than 2 seconds'],
  ])('too much by %s is refused at the expression', { tags: 'slow' }, (_, source, cause) => {
    const finding = expect.objectContaining({ line: 7, message: expect.stringContaining(cause) });
    expect(() => compileExpression(source, site)(scope)).toThrow(
      expect.objectContaining({ finding }),
    );
  });

  test('each evaluation has its own allowance, which its `let` values share', () => {
    const heavy = compileExpression('items.all(a, text.contains("a"))', site);
    const within = { items, text: 'a'.repeat(60_000) };
    expect([heavy(within), heavy(within)]).toEqual([true, true]);
    const lazy = { get: () => heavy(within) };
    const both = compileExpression('lazy && items.all(a, text.contains("a"))', site);
    expect(() => both(Object.defineProperties({ ...within }, { lazy }))).toThrow(STEPS);
  });

  test('a state path has at most 100 parts', () => {
    expect(compilePath(`a${'.a'.repeat(99)}`, site)({})).toHaveLength(100);
    expect(() => compilePath(`a${'.a'.repeat(100)}`, site)).toThrow(DEEP);
  });
});

describe('files', () => {
  /** The file is sparse, so it takes no room. */
  function withHuge(files, name, megabytes) {
    const dir = workspace(files);
    truncateSync(join(dir, name), megabytes * 2 ** 20 + 1);
    return dir;
  }

  test('score, import tau2 and almanac refuse data over 256 MB', async () => {
    expect(readLogs(withHuge({ 'a.json': '[' }, 'a.json', 256), 'a.json')).toEqual([
      expect.stringContaining('a.json is larger than 256 MB'),
    ]);
    const data = withHuge(TAU2_DATA, 'retail/db.json', 256);
    await expect(importTau2(data, 'retail', data)).rejects.toThrow('db.json is larger than 256 MB');
    const session = withHuge(SESSION, 's_guide_timeline.json', 256);
    expect(() => readSessions(session)).toThrow('timeline.json is larger than 256 MB');
  });

  test('lint refuses a prompt over 2 MB', async () => {
    const cwd = withHuge({ 'a.md': 'Hi' }, 'a.md', 2);
    const { code, stderr } = await rehearse(['lint', 'a.md'], { cwd });
    expect([code, stderr]).toEqual([2, expect.stringContaining('a.md is larger than 2 MB')]);
  });

  test.each([150, 50_000])('a TOML key of %i parts is refused', async (parts) => {
    const dir = workspace({ ...TAU2_DATA, 'telecom/db.toml': `a${'.a'.repeat(parts)} = 1` });
    await expect(importTau2(dir, 'telecom', dir)).rejects.toThrow(`db.toml:1: This is ${DEEP}`);
  });
});
