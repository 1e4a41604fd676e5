import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const ROOT = join(import.meta.dirname, '..', '..');

/** Lets a fixture be indented with the test that it stands in. `#{{` is written for `${{`. */
export function dedent(text) {
  const lines = text.replace(/^\n/, '').replace(/\n *$/, '\n').split('\n');
  const indent = Math.min(
    ...lines.filter((line) => line.trim()).map((line) => line.search(/[^ ]/)),
  );
  return lines
    .map((line) => line.slice(indent))
    .join('\n')
    .replaceAll('#{{', '${{');
}

/** A folder of real files that lasts for one test. Its name has a space, as users' folders do. */
export function workspace(files = {}, copyOf = undefined) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'rehearse test-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  if (copyOf)
    cpSync(join(ROOT, copyOf), dir, {
      recursive: true,
      filter: (path) => !path.endsWith('.rehearse'),
    });
  write(dir, files);
  return dir;
}

export function write(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), typeof content === 'string' ? dedent(content) : content);
  }
}
