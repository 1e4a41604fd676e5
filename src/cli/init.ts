import { join, resolve } from 'node:path';
import { createSuite } from '../store/new-suite';
import { EXIT } from './exit-codes';
import { printJson, printResult, showFile } from './output';

export function init(
  path: string | undefined,
  options: { template: string; json?: boolean },
): number {
  const dir = resolve(path ?? '.');
  const files = createSuite(join(__dirname, '..', 'templates'), options.template, dir);
  if (options.json) printJson({ dir, files });
  else printResult([...files.map((file) => `Wrote ${showFile(dir, file)}`), '', nextStep(path)]);
  return EXIT.passed;
}

function nextStep(path = '.'): string {
  return `Next: rehearse run ${/\s/.test(path) ? `"${path}"` : path} --transcript`;
}
