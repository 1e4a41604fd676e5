import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { isError } from '../../src/base/text/finding';
import { loadSuite } from '../../src/suite/load';
import { configSchema } from '../../src/suite/schema/config';
import { domainSchema } from '../../src/suite/schema/domain';
import { checkSuite } from '../../src/workflows/check';
import { workspace, write } from '../support/workspace';
import { examplesIn } from './manual';

/** The files that the examples name. */
const NAMED = {
  'tools.json': JSON.stringify([{ name: 'cancelReservation' }]),
  'front.md': 'Greet.',
  'desks.py': 'ORDERS = "Help."',
};
const NO_TASKS = { 'shop.task.yaml': 'tasks: []' };

/** The files that put an example into a template, going by its keys. */
function filesFor(code, dir) {
  const keys = Object.keys(parse(code));
  const isA = ({ shape }) => keys.every((key) => key in shape);
  const config = parse(readFileSync(join(dir, 'rehearse.yaml'), 'utf8'));
  if (isA(configSchema))
    return {
      'rehearse.yaml': stringify({
        ...config,
        ...(keys.includes('agents') && { prompt: undefined }),
        ...parse(code),
      }),
      ...(parse(code).domain && NO_TASKS),
    };
  if (isA(domainSchema)) return { 'shop.domain.yaml': code, ...NO_TASKS };
  return { 'example.task.yaml': code, ...(keys.includes('id') && NO_TASKS) };
}

async function errorsIn(dir, trusted) {
  return (await checkSuite(await loadSuite(dir, { trusted }), new AbortController().signal)).filter(
    isError,
  );
}

test.each(examplesIn('yaml').filter(({ code }) => !parse(code).jobs))(
  'the YAML at $place passes check',
  async ({ code }) => {
    const dir = workspace(NAMED, `templates/${code.includes('use_map') ? 'map-task' : 'blank'}`);
    write(dir, filesFor(code, dir));
    // The programs and servers that examples name are not here to be started.
    expect(await errorsIn(dir, false)).toEqual([]);
  },
);

test('the module of the manual books a seat', async () => {
  const dir = workspace({
    'rehearse.yaml': '{ prompt: prompt.md, domain: seats.ts }',
    'prompt.md': 'You book seats.',
    'seats.ts': examplesIn('ts').find(({ page }) => page === 'docs/tools.md').code,
    'a.task.yaml':
      '{ user: { goal: Book. }, expect: { actions: [{ tool: book, args: { count: 13 } }] } }',
  });
  expect(await errorsIn(dir, true)).toMatchObject([
    { message: expect.stringContaining('Only 12 seats are left') },
  ]);
});
