import { relative, resolve, sep } from 'node:path';
import type { RunSummary } from '../store/ledger';
import type { StoredRun } from '../store/stored-run';
import type { Format } from './formats';
import { suiteIn } from './source';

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
  const source = { run, pathOf, ...suiteIn(await stored.preamble()) };
  switch (format) {
    case 'html':
      return (await import('./html')).htmlReport(source, stored, folders.assets);
    case 'markdown':
      return (await import('./markdown')).markdownReport(source);
    case 'junit':
      return (await import('./junit')).junitReport(source);
    case 'csv':
      return (await import('./csv')).csvReport(source);
    case 'sarif':
      return (await import('./sarif')).sarifReport(source);
  }
}
