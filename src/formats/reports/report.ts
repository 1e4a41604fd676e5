import { relative, resolve, sep } from 'node:path';
import { printable } from '../../base/text/printable';
import type { RunSummary } from '../../metrics/ledger';
import type { StoredRun } from '../../store/stored-run';
import { suiteIn } from './contents';
import type { Format } from './formats';

interface Folders {
  suite: string;
  /** Paths in the report are from here. */
  root: string;
  /** Holds the built page. */
  assets: string;
}

export async function renderReport(
  format: Format,
  stored: StoredRun,
  run: RunSummary,
  folders: Folders,
): Promise<string> {
  const pathOf = (file: string) =>
    relative(folders.root, resolve(folders.suite, file)).replaceAll(sep, '/');
  const input = { run, pathOf, ...suiteIn(await stored.preamble()) };
  const render: Record<Format, () => Promise<string>> = {
    html: async () => (await import('./html')).htmlReport(run, stored, folders.assets),
    markdown: async () => (await import('./markdown')).markdownReport(run),
    junit: async () => (await import('./junit')).junitReport(input),
    csv: async () => (await import('./csv')).csvReport(run),
    sarif: async () => (await import('./sarif')).sarifReport(input),
  };
  const text = await render[format]();
  // The page's own script is under a hash, so that report cleans its data itself.
  return format === 'html' ? text : printable(text);
}
