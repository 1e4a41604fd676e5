import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { LintContext } from '../src/lint/context';
import { lintPrompt } from '../src/lint/lint';
import { loadSuite } from '../src/suite/load';
import { isError } from '../src/text/finding';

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
    expect(lines.length - missed.length).toBeGreaterThanOrEqual(6);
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

  test.for(['retail', 'telecom'])('the %s policy raises no error', async (domain, { skip }) => {
    const file = `tau2-${domain}.md`;
    if (!existsSync(join(PROMPTS, file))) skip();
    const tools = (await loadSuite(`templates/${domain}`)).tools.map(({ info }) => info);
    expect(tools).not.toEqual([]);
    expect([...lint(file), ...lint(file, { tools, variables: [] })].filter(isError)).toEqual([]);
  });
});
