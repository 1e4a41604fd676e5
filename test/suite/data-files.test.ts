import { describe, expect, test } from 'vitest';
import { loadSuite } from '../../src/suite/load';
import { applyFix, check, findingsIn } from '../support/check';
import { rehearse } from '../support/cli';
import { shop } from '../support/shop';

const withState = (file, text) =>
  shop(
    { expect: { says: ['done'] } },
    { files: { 'shop.domain.yaml': `state: ${file}`, [file]: Buffer.from(text) } },
  );

async function load(file, text) {
  const { suite, findings } = await loadSuite(withState(file, text));
  return { state: suite?.domain.state, findings };
}

describe('a state in CSV', () => {
  const ROWS = [
    ['name', 'zip', 'due', 'paid'],
    ['"Ng, ""Al""\nJr; 2"', '02134', '7.50', 'TRUE'],
    ['Bo', '10001', '', 'false'],
  ];

  test.each([
    ['commas', ROWS.map((row) => row.join(',')).join('\n')],
    ['semicolons, CRLF and a mark', `\uFEFF${ROWS.map((row) => row.join(';')).join('\r\n')}\r\n`],
    ['tabs', ROWS.map((row) => row.join('\t')).join('\n')],
    ['padding', `\n${ROWS.map((row) => `${row.join(', ')},`).join('\n\n')}\n,,,,\n`],
  ])('is a list of records under its name, with %s', async (_, text) => {
    const guests = [
      { name: 'Ng, "Al"\nJr; 2', zip: '02134', due: 7.5, paid: true },
      { name: 'Bo', zip: '10001', due: null, paid: false },
    ];
    expect(await load('data/guests.CSV', text)).toEqual({ state: { guests }, findings: [] });
  });

  test.each([
    ['a,b\n1,2\n\n3\n', 4, 'has 1 value, and the header on line 1 has 2'],
    ['a,b\n1,2,3\n', 2, 'has 3 values'],
    ['a,a\n1,2\n', 1, 'repeats the name "a"'],
    ['Guests,\na,b\n', 1, 'has no name'],
    ['a,b\n1,"2\n', 2, 'never closed'],
    ['\n', 1, 'empty'],
  ])('is refused for %j', async (text, line, words) => {
    expect(await load('a.csv', text)).toMatchObject({
      state: undefined,
      findings: [{ file: 'a.csv', line, message: expect.stringContaining(words) }],
    });
  });

  test.each([
    ['1,250', ['3', '1,250']],
    ['n/a', ['3', 'n/a']],
    ['1.250', [3, 1.25]],
  ])('warns of %s among amounts', async (cell, values) => {
    expect(await load('a.csv', `id;due\nA;3\nB;${cell}`)).toMatchObject({
      state: { a: values.map((due) => ({ due })) },
      findings: [{ line: 3, severity: 'warning' }],
    });
  });

  test("reads a spreadsheet's exponent as a number, and not a code that looks like one", async () => {
    expect((await load('a.csv', 'due,gate\n2.5E+02,3E5')).state).toEqual({
      a: [{ due: 250, gate: '3E5' }],
    });
  });
});

describe('an integer past 2^53', () => {
  test.each([
    ['a.yaml', 'a: [{ id: -9007199254740993, n: 7 }]'],
    ['a.json', '{"a": [{"id": -9007199254740993, "n": 7}]}'],
    ['a.json', '// Exported\n{"a": [{"id": -9007199254740993, "n": 7},]}'],
    ['a.toml', '[[a]]\nid = -9_007_199_254_740_993\nn = 7'],
    ['a.csv', 'id,n\n-9007199254740993,7'],
  ])('keeps its digits in %s: %j', async (file, text) => {
    const state = { a: [{ id: '-9007199254740993', n: 7 }] };
    expect(await load(file, text)).toEqual({ state, findings: [] });
  });

  test('keeps them in an argument that is an integer', async () => {
    const dir = await check({
      'shop.domain.yaml': 'tools: { drop: { effect: write, parameters: { id: integer } } }',
      'a.task.yaml': `
        user: { goal: Ask. }
        expect: { actions: [{ tool: drop, args: { id: 9007199254740993 } }] }
      `,
    });
    const [{ task }] = (await loadSuite(dir)).tasks;
    expect(task.expect.actions[0].args).toEqual({ id: '9007199254740993' });
  });
});

describe('YAML that joins or splits values', () => {
  test.each([
    ['\n    - gift\n       - rebate\n      - "bonus"', 'gift\n    - rebate\n    - "bonus"'],
    ['\n  - gift\n    - rebate', 'gift\n  - rebate'],
    [' [gift\n    - rebate]', 'gift, rebate'],
  ])('an entry that runs on into a dash is an error with a fix: %j', async (list, mended) => {
    const text = `user: { goal: Ask. }\nexpect:\n  never_says:${list}\n`;
    const dir = shop({}, { files: { 'a.task.yaml': text } });
    expect(await findingsIn(dir)).toMatchObject([{ severity: 'error', fix: { text: mended } }]);
  });

  test('a lone value that runs on is one too, and prose or a quoted text is not', async () => {
    const task = `
      user:
        goal: Ask for the bill
          - politely.
        script:
          - "Well
            - hello."
      expect:
        says: gift
          - rebate
    `;
    expect(await findingsIn(shop({}, { files: { 'a.task.yaml': task } }))).toMatchObject([
      { line: 8, severity: 'error' },
    ]);
  });

  test.each([
    ['12,500', '12500'],
    ['-1,250,000.75', '-1250000.75'],
    ['$12,500', '"$12,500"'],
    ['7,5', '"7,5"'],
  ])('%s inside braces is an error with a fix', async (typed, mended) => {
    const line = (due) => `setup: { lamp: { due: ${due}, lit: true } }`;
    const dir = await check({
      'a.task.yaml': `
        ${line(typed)}
                              ${'^'.repeat(typed.length)} error: splits ${typed} at its comma
        user: { goal: Ask. }
        expect: { says: [done] }
      `,
    });
    expect(await applyFix(dir)).toBe(line(mended));
  });

  test('words that are split get a warning, and tight lists and maps get nothing', () =>
    check({
      'shop.domain.yaml': `
        state:
          a: { name: Ng, Al }
                     ^^^^^^ warning: splits Ng, Al at its comma
          b: { 1: 2,300: 4, sizes: [100,200], gone: }
      `,
    }));
});

describe('a large file', () => {
  const env = { NODE_OPTIONS: '--max-old-space-size=128' };
  const checked = async (cwd) => (await rehearse(['check', '--json'], { cwd, env })).json.findings;
  const ids = Array.from({ length: 40_000 }, (_, id) => id);

  test('that is too much for the heap as YAML is refused, and loads as JSON', async () => {
    const yaml = ids.map((id) => `W${id}:\n  status: open\n  total: 4\n`).join('');
    const json = JSON.stringify({ all: ids.map((id) => ({ id, status: 'open', total: 4 })) });
    expect(await checked(withState('a.yaml', yaml))).toMatchObject([
      { message: expect.stringMatching(/the limit .* is [\d.]+ MB\. .* JSON/) },
    ]);
    expect(await checked(withState('a.json', json))).toEqual([]);
  });

  test.each([
    ['a.yaml', `a: [${'1,'.repeat(400_000)}]`],
    ['a.json', `{"a": [${'{},'.repeat(3_000_000)}0]}`],
    ['a.toml', `a = [${'{},'.repeat(3_000_000)}]`],
    ['a.csv', 'a\n'.repeat(3_000_000)],
  ])('of tiny values is refused: %s', async (file, text) => {
    expect(await checked(withState(file, text))).toMatchObject([{ rule: 'unreadable-file' }]);
  });

  test('that is full of errors tells the first few', async () => {
    const { findings } = await load('a.yaml', 'a: 1\n'.repeat(5000));
    expect(findings[0].message).toContain('over 1000 errors');
    expect(findings).toHaveLength(21);
  });
});
