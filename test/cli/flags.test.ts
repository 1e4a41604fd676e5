import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/workspace';

const codeIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => ({
      file: `${folder}/${name}`.replaceAll('\\', '/'),
      code: readFileSync(join(ROOT, folder, name), 'utf8').replace(/^\s*(\/\/|\/?\*).*/gm, ''),
    }));

test('only the command line names its flags, since any other message may be shown in the editor', () => {
  const flags = codeIn('src/cli').flatMap(
    ({ code }) => code.match(/(?<=')--[a-z\d-]+(?=[ '])/g) ?? [],
  );
  expect(flags).toEqual(expect.arrayContaining(['--max-calls', '--tau2-data', '--no-cache']));
  // One that stands alone in quotes is an argument of another program.
  const named = new RegExp(`(?<!')(${flags.join('|')})(?![\\w-])`);
  const others = [...codeIn('src'), ...codeIn('media')].filter(
    ({ file }) => !file.startsWith('src/cli/'),
  );
  expect(others.filter(({ code }) => named.test(code)).map(({ file }) => file)).toEqual([]);
});
