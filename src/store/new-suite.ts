import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SetupError, writing } from '../base/text/setup-error';
import { suggestion } from '../base/text/suggest';
import { listOf } from '../base/text/wording';
import { configIn } from '../suite/find';

/** Copies a template into `dir`, and gives the files' names. */
export function createSuite(templatesDir: string, template: string, dir: string): string[] {
  const known = readdirSync(templatesDir);
  if (!known.includes(template))
    throw new SetupError(`Unknown template "${template}". ${suggestion(template, known)}`);
  const from = join(templatesDir, template);
  const names = readdirSync(from, { recursive: true, encoding: 'utf8' }).filter(
    (name) => !name.startsWith('.') && statSync(join(from, name)).isFile(),
  );
  return writeSuite(
    dir,
    Object.fromEntries(names.map((name) => [name, readFileSync(join(from, name), 'utf8')])),
  );
}

/** Throws if `dir` is a suite already, or has any of these files. */
export function refuseToOverwrite(dir: string, names: readonly string[]): void {
  if (existsSync(dir) && !statSync(dir).isDirectory())
    throw new SetupError(`${dir} is a file. Name a folder for the suite.`);
  const taken = new Set(
    [configIn(dir) ?? [], names.filter((name) => existsSync(join(dir, name)))].flat(),
  );
  if (taken.size > 0) {
    throw new SetupError(
      `${dir} already has ${listOf([...taken], 'and')}, so nothing was written. Choose another folder.`,
    );
  }
}

/** Never overwrites: if any of the files is there already, none is written. */
export function writeSuite(dir: string, files: Readonly<Record<string, string>>): string[] {
  refuseToOverwrite(dir, Object.keys(files).sort());
  return writeNew(dir, files);
}

/** Fails on a file that is there already. */
export function writeNew(dir: string, files: Readonly<Record<string, string>>): string[] {
  writing(`to ${dir}`, () => {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      writeFileSync(join(dir, name), text, { flag: 'wx' });
    }
  });
  return Object.keys(files).sort();
}
