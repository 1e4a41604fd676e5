import { cpSync, existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { configIn } from '../suite/find';
import { SetupError } from '../text/setup-error';
import { suggestion } from '../text/suggest';
import { listOf, messageOf } from '../text/wording';

/** Copies a template into `dir` and gives the files' names. It writes all of them or none. */
export function createSuite(templatesDir: string, template: string, dir: string): string[] {
  const known = readdirSync(templatesDir);
  if (!known.includes(template))
    throw new SetupError(`Unknown template "${template}". ${suggestion(template, known)}`);
  const from = join(templatesDir, template);
  const files = readdirSync(from, { recursive: true, encoding: 'utf8' })
    .filter((file) => !file.startsWith('.') && statSync(join(from, file)).isFile())
    .sort();
  const taken = new Set(
    [configIn(dir) ?? [], files.filter((file) => existsSync(join(dir, file)))].flat(),
  );
  if (taken.size > 0) {
    throw new SetupError(
      `${dir} already has ${listOf([...taken], 'and')}, so nothing was written. Choose another folder.`,
    );
  }
  try {
    mkdirSync(dir, { recursive: true });
    for (const file of files) cpSync(join(from, file), join(dir, file), { force: false });
  } catch (thrown) {
    throw new SetupError(`Cannot write to ${dir}: ${messageOf(thrown)}`);
  }
  return files;
}
