import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { rehearse } from '../support/cli';
import { workspace } from '../support/workspace';
import { commands, help, library, manifest, schemas } from './observe';

const { 'lint rules': RULES, ...RELEASED } = parse(
  readFileSync(join(import.meta.dirname, 'surface.yaml'), 'utf8'),
  { schema: 'failsafe' },
);

test('every released command, flag, exit code, setting, key and export is still there', async () => {
  const offered = new Set();
  await Promise.all(
    [commands, help, manifest, schemas, library].map(async (observe) => {
      for await (const [section, place, names] of observe())
        for (const name of names) offered.add(`${section} > ${place} > ${name}`);
    }),
  );
  const released = [];
  for (const [sections, record] of Object.entries(RELEASED))
    for (const [places, names] of Object.entries(record))
      for (const section of sections.split(', '))
        for (const place of places.split(', '))
          released.push(...names.split(' ').map((name) => `${section} > ${place} > ${name}`));
  expect(released.filter((one) => !offered.has(one))).toEqual([]);
});

test('a suite can still set the severity of every released rule', async () => {
  const cwd = workspace({}, 'examples/parcels');
  const severities = [...RULES.split(' '), 'no-such-rule'].map((rule) => `${rule}: warning`);
  appendFileSync(join(cwd, 'rehearse.yaml'), `lint: { ${severities.join(', ')} }\n`);
  const { json } = await rehearse(['check', '--json'], { cwd });
  const refused = json.findings.filter(({ file }) => file === 'rehearse.yaml');
  expect(refused.map(({ message }) => message)).toEqual([expect.stringContaining('no-such-rule')]);
});
