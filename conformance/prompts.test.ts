import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isError } from '../src/base/text/finding';
import type { LintContext } from '../src/prompt/context';
import { lintPrompt } from '../src/prompt/lint';
import { loadSuite } from '../src/suite/load';

/** A folder of real prompts, with `labels.json`. */
const PROMPTS = resolve(process.env.PROMPTS_DIR ?? '../shared/prompts');
const LABELLED_RULES = ['skip-confirmation', 'skip-verification', 'fabricate', 'no-escalation'];

interface Labelled {
  file: string;
  findings: { line: number; kind: string }[];
}

const read = (file: string) => readFileSync(join(PROMPTS, file), 'utf8').replaceAll('\r\n', '\n');
const lint = (file: string, context: LintContext = {}) =>
  lintPrompt([{ file, text: read(file) }], context);

describe.skipIf(!existsSync(join(PROMPTS, 'labels.json')))('real prompts', () => {
  const labels = (): Labelled[] => JSON.parse(read('labels.json'));

  test('the plainly worded labelled lines are found', () => {
    const lines = labels().flatMap(({ file, findings }) =>
      findings.map((label) => ({ file, ...label })),
    );
    const missed = lines.filter(
      ({ file, line, kind }) =>
        !lint(file).some((found) => found.line === line && found.rule === kind),
    );
    console.log(
      `Found ${lines.length - missed.length} of ${lines.length} labelled lines. Missed:`,
      missed,
    );
    expect(lines.length - missed.length).toBeGreaterThanOrEqual(7);
  });

  test('no clean prompt is flagged', () => {
    const clean = labels()
      .filter(({ findings }) => findings.length === 0)
      .map(({ file }) => file);
    const flagged = clean.filter((file) =>
      lint(file).some(({ rule, severity }) => LABELLED_RULES.includes(rule) && severity !== 'info'),
    );
    console.log(`Flagged ${flagged.length} of ${clean.length} clean prompts:`, flagged);
    expect(flagged).toEqual([]);
  });

  test('a plain wording is marked wherever it is added', () => {
    const wordings = readFileSync('test/prompt/plain-wordings.txt', 'utf8')
      .trim()
      .split(/\r?\n/)
      .filter((wording) => !wording.includes('\\n'));
    const marks = labels().flatMap(({ file }) => {
      const lines = read(file).trimEnd().split('\n');
      return wordings.flatMap((wording, index) =>
        // The third place moves through the prompt from one wording to the next.
        [0, lines.length, (index * 37) % lines.length].map((at) => {
          const text = [...lines.slice(0, at), wording, ...lines.slice(at)].join('\n');
          return lintPrompt([{ file, text }], {}).some(({ line }) => line === at + 1);
        }),
      );
    });
    const share = marks.filter(Boolean).length / marks.length;
    console.log(`Marked ${(100 * share).toFixed(1)}% of ${marks.length} added lines.`);
    expect(share).toBeGreaterThanOrEqual(0.9);
  }, 300_000);

  test.for(['retail', 'telecom'])('the %s policy raises no error', async (domain, { skip }) => {
    const file = `tau2-${domain}.md`;
    if (!existsSync(join(PROMPTS, file))) skip();
    const tools = (await loadSuite(`templates/${domain}`)).tools.map(({ info }) => info);
    expect(tools).not.toEqual([]);
    expect([...lint(file), ...lint(file, { tools, variables: [] })].filter(isError)).toEqual([]);
  });
});
