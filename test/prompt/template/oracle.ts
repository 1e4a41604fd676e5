// Asks the real Jinja and Prompty. `npx tsx test/prompt/template/oracle.ts` records their answers.

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { venvWith } from '../../support/python';
import { INCLUDED, PROMPTY_1, PROMPTY_2, TEMPLATES, VALUES } from './corpus';

const FOLDER = 'test/prompt/template';

export async function ask(engine, texts, version = '0.1.50'): Promise<(string | null)[]> {
  // The older Prompty imports typing_extensions without asking for it.
  const packages = ['jinja2==3.1.6', 'typing_extensions', `prompty==${version}`];
  const python = await venvWith(`prompty-${version}`, packages);
  const cases = texts.map((text) => ({ text, values: VALUES, included: INCLUDED }));
  const options = { input: JSON.stringify(cases), encoding: 'utf8', maxBuffer: 1e9 } as const;
  return JSON.parse(
    execFileSync(python, ['-W', 'ignore', join(FOLDER, 'oracle.py'), engine], options),
  );
}

export async function answers() {
  return {
    jinja: await ask('jinja', TEMPLATES),
    prompty: [...(await ask('prompty', PROMPTY_1)), ...(await ask('prompty', PROMPTY_2, '2.1.0'))],
  };
}

if (process.argv[1]?.endsWith('oracle.ts'))
  answers().then((all) =>
    writeFileSync(join(FOLDER, 'recorded.json'), `${JSON.stringify(all, null, 2)}\n`),
  );
