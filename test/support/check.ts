import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { loadSuite } from '../../src/suite/load';
import { checkSuite } from '../../src/workflows/check';
import { SHOP } from './shop';
import { dedent, workspace, write } from './workspace';

const MARK = /^( *)(\^+) (error|warning): (.*)$/;

export async function findingsIn(dir) {
  return checkSuite(await loadSuite(dir, { trusted: true }), new AbortController().signal);
}

/**
 * Checks the shop with `files` added. A line such as `^^^ error: some words` draws the finding that
 * is expected on the line above it, and there must be no others. Gives the suite's folder.
 */
export async function check(files) {
  const expected = [];
  const clean = {};
  for (const [file, text] of Object.entries(files).sort()) {
    const lines = [];
    for (const line of dedent(text).split('\n')) {
      const [, indent, carets, severity, words] = MARK.exec(line) ?? [];
      if (!carets) lines.push(line);
      else {
        const [column, endColumn] = [indent.length + 1, indent.length + carets.length + 1];
        expected.push({
          file,
          line: lines.length,
          column,
          endColumn,
          severity,
          message: expect.stringContaining(words),
        });
      }
    }
    clean[file] = Buffer.from(lines.join('\n'));
  }
  const dir = workspace({ ...SHOP, ...clean });
  expect(await findingsIn(dir)).toMatchObject(expected);
  return dir;
}

/** Applies the fix of the suite's first finding, and gives the line as it then reads. */
export async function applyFix(dir) {
  const [{ fix }] = await findingsIn(dir);
  const { file, line, column, endColumn } = fix.location;
  const lines = readFileSync(join(dir, file), 'utf8').split('\n');
  lines[line - 1] =
    lines[line - 1].slice(0, column - 1) + fix.text + lines[line - 1].slice(endColumn - 1);
  write(dir, { [file]: Buffer.from(lines.join('\n')) });
  return lines[line - 1].trim();
}
