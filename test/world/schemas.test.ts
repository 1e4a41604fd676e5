import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { JsonObject } from '../../src/base/data/json';
import { loadSuite } from '../../src/suite/load';
import { createWorld, perform } from '../../src/world/world';
import { rehearse } from '../support/cli';
import { SHOP } from '../support/shop';
import { workspace, write } from '../support/workspace';

const LONG = '9007199254740993';
const ref = (name: string) => ({ $ref: `#/$defs/${name}` });
const record = (properties: object, more = {}) => ({ type: 'object', properties, ...more });

function suiteWith(parameters: object, expected = '{ calls: [ship] }') {
  const tools = [{ name: 'ship', parameters, annotations: { destructiveHint: false } }];
  return workspace({
    'rehearse.yaml': SHOP['rehearse.yaml'],
    'prompt.md': 'Send parcels.',
    'shop.domain.yaml': 'import: tools.json',
    'tools.json': JSON.stringify(tools),
    'ship.task.yaml': `id: ship\nuser: { goal: Send a parcel. }\nexpect: ${expected}`,
  });
}

/** The arguments that took effect, or the error that the caller saw. */
async function send(parameters: object, args: JsonObject) {
  const { suite, findings } = await loadSuite(suiteWith(parameters));
  expect(findings).toEqual([]);
  const call = { by: 'agent', tool: 'ship', args } as const;
  const world = createWorld(suite.domain, new Date(0));
  const { result } = await perform(world, call, new AbortController().signal);
  return result.ok ? result.args : result.output;
}

const sendOne = (x: unknown, value) => send(record({ x }, { required: ['x'] }), { x: value });

describe('a dialect is read as its writer meant it', () => {
  test.each([
    [{ type: 'str' }, 'a', 1, 'must have type "string", not "number"'],
    [{ type: 'LIST', items: { type: 'Float' } }, [1.5], ['a'], '"x.0" must have type "number"'],
    [{ type: 'dict', additionalProperties: { type: 'int' } }, { a: 1 }, { a: 1.5 }, '"integer"'],
    [{ type: 'string', enum: ['a'], nullable: true }, null, 'b', 'any of ["a"]'],
    [
      { type: 'array', items: { type: 'string', nullable: true } },
      [null],
      [1],
      '"string" or "null"',
    ],
    [{ type: 'number', minimum: 0, exclusiveMinimum: true }, 0.5, 0, 'must be > 0'],
    [{ type: 'number', maximum: 1, exclusiveMaximum: false }, 1, 2, 'must be <= 1'],
    [{ type: 'number', multipleOf: 0.01 }, 19.99, 19.995, 'multiple of 0.01'],
    [{ type: 'array', minItems: '1', enum: null }, [1], [], 'fewer than 1'],
    [{ type: 'array', items: [{ type: 'string' }], additionalItems: false }, ['a'], [1], '"x.0"'],
    [{ type: 'string', pattern: '^\\p{Lu}\\-\\_$' }, 'É-_', 'é-_', 'must match pattern'],
    [{ type: 'string', pattern: '^[\\w-.]+$' }, 'a-.', 'a b', 'must match pattern'],
    [{ type: 'string', format: 'date-time' }, '2031-01-02T08:00:00', 'noon', '"date-time"'],
    [{ type: 'string', format: 'time' }, '08:00:00', '25:00:00', '"time"'],
    [{ type: 'object', propertyNames: { maxLength: 1 } }, { a: 1 }, { ab: 1 }, 'The key "ab"'],
    [{ type: 'integer' }, LONG, '12', 'must have type "integer", not "string"'],
    [{ type: 'integer', minimum: 1 }, LONG, `-${LONG}`, 'past its minimum, 1'],
    [{ type: 'integer', enum: [LONG] }, LONG, '9007199254740992', 'does not match any'],
    [{ oneOf: [{ type: 'string' }, { type: 'number' }] }, LONG, true, '"string" or "number"'],
    [
      { type: 'array', uniqueItems: true, items: { type: 'number' } },
      [LONG, '9007199254740992'],
      [LONG, LONG],
      'duplicate',
    ],
  ])('%j', async (schema, good, bad, words) => {
    expect(await sendOne(schema, good)).toEqual({ x: good });
    expect(await sendOne(schema, bad)).toContain(words);
  });

  test('the model is sent the names of types that servers take, and "strict" is kept', async () => {
    const tools = [
      {
        function: {
          name: 'get',
          strict: true,
          parameters: { type: 'dict', properties: { a: { type: 'STRING' } } },
        },
      },
    ];
    const files = { 'shop.domain.yaml': 'import: t.json', 't.json': JSON.stringify(tools) };
    const {
      tools: [tool],
    } = await loadSuite(workspace({ ...SHOP, ...files }));
    expect(tool.info).toMatchObject({
      strict: true,
      parameters: record({ a: { type: 'string' } }),
    });
  });
});

describe('behind $ref and allOf', () => {
  const $defs = {
    speed: { enum: ['slow', 'fast'], default: 'slow' },
    zip: { allOf: [ref('text')] },
    text: { type: 'string' },
    box: record(
      { speed: ref('speed'), zip: ref('zip'), label: ref('text') },
      { required: ['zip'] },
    ),
  };
  const boxes = { anyOf: [{ type: 'array', items: ref('box') }, { type: 'null' }] };
  const parameters = { $defs, allOf: [record({ boxes })] };

  test('null for an optional field is left out, and defaults are filled in', async () => {
    expect(await send(parameters, { boxes: [{ zip: '1', label: null, speed: null }] })).toEqual({
      boxes: [{ zip: '1', speed: 'slow' }],
    });
  });

  test.each([
    [{ zip: null }, 'The argument "boxes.0.zip" must have type "string", not "null".'],
    [{}, 'The argument "boxes.0.zip" is missing.'],
  ])('the error for %j names the field', async (box, error) => {
    expect(await send(parameters, { boxes: [box] })).toBe(error);
  });

  test("a task's number is read as text where text is wanted", async () => {
    const expected = '{ calls: [{ tool: ship, args: { boxes: [{ zip: 10115 }] } }] }';
    const { tasks, findings } = await loadSuite(suiteWith(parameters, expected));
    expect([findings, tasks[0].task.expect.calls[0].args]).toEqual([
      [],
      { boxes: [{ zip: '10115' }] },
    ]);
  });

  test("a task's misspelt field is found", async () => {
    const expected = '{ never: [{ tool: ship, args: { boxes: [{ lable: a }] } }] }';
    const { tasks } = await loadSuite(suiteWith(parameters, expected));
    expect(tasks[0].findings[0].message).toContain('Did you mean "label"?');
  });

  test('a schema may hold itself, with a default too', async () => {
    const node = record({ next: { ...ref('node'), default: {} }, n: { type: 'integer' } });
    const tree = { $defs: { node }, ...ref('node') };
    expect(await send(tree, { n: null })).toEqual({ next: {} });
    expect(await send(tree, { next: { next: { n: 'a' } } })).toContain('"next.next.n"');
  });
});

describe('in a union of records', () => {
  const kind = (name: string, more: object, required: string[]) =>
    record({ kind: { const: name }, ...more }, { required: ['kind', ...required] });
  const union = {
    oneOf: [
      kind('post', { days: { default: 3 } }, []),
      kind('van', { days: { default: 1 }, floor: { type: 'integer' } }, ['floor']),
    ],
  };

  test('the defaults are those of the record that was meant', async () => {
    expect(await sendOne(union, { kind: 'van', floor: 2 })).toMatchObject({ x: { days: 1 } });
  });

  test.each([
    [{ kind: 'van' }, '"x.floor" is missing'],
    [{ kind: 'van', floor: 'top' }, '"x.floor" must have type "integer"'],
    [{ kind: 'bike', floor: 1 }, '"x.kind" does not match any of ["post","van"]'],
  ])('the error for %j is about the record that was meant', async (value, words) => {
    expect(await sendOne(union, value)).toContain(words);
  });
});

describe('a schema that cannot be used', () => {
  test.each([
    [ref('gone'), 'The $ref "#/$defs/gone" leads to no schema'],
    [{ allOf: [{ $ref: '#/properties/x' }] }, 'leads only back to itself'],
    [{ items: { pattern: '(?P<n>a)' } }, 'The pattern (?P<n>a) cannot be compiled'],
    [{ patternProperties: { '\\Aa': {} } }, 'The pattern \\Aa cannot be compiled'],
    [{ anyOf: [{ type: 'List[str]' }] }, '"List[str]" is no type'],
    [{ minimum: 'low' }, '"minimum" must be a number'],
  ])('is an error of its tool: %j', async (x, words) => {
    const { suite, findings } = await loadSuite(suiteWith(record({ x })));
    expect(suite).toBeUndefined();
    expect(findings[0].message).toContain('The parameters of ship');
    expect(findings[0].message).toContain(words);
  });

  test("keeps a run from starting, in a module's tool too", async () => {
    const cwd = suiteWith({});
    write(cwd, {
      'shop.domain.yaml': 'extends: own.js',
      'own.js': `export default { state: {}, tools: { ship: { parameters: { x: { pattern: '[' } }, run() {} } } };`,
    });
    const { code, stderr } = await rehearse(['run'], { cwd });
    expect([code, stderr]).toEqual([2, expect.stringContaining('The parameters of ship')]);
  });
});

describe('a pattern that backtracks without end', () => {
  const pattern = '^(a+)+$';
  const text = `${'a'.repeat(60)}!`;

  test('is a fault of the suite, on keys too', async () => {
    await expect(
      sendOne({ patternProperties: { [pattern]: false } }, { [text]: 1 }),
    ).rejects.toThrow(`Matching ${pattern} takes more than 2 seconds`);
  });

  test.each(['actions', 'never'])('is named by check when "%s" sets it off', async (key) => {
    const expected = `{ ${key}: [{ tool: ship, args: { x: "${text}" } }] }`;
    const cwd = suiteWith(record({ x: { type: 'string', pattern } }), expected);
    expect((await rehearse(['check'], { cwd })).stdout).toContain(`Matching ${pattern} takes`);
  });
});

test('init goes by the annotations of a tool before its name', async () => {
  const tools = [
    { name: 'get_code', inputSchema: record({}), annotations: { destructiveHint: true } },
    { name: 'cancel_quote', inputSchema: record({}), annotations: { readOnlyHint: true } },
  ];
  const cwd = workspace({ 'prompt.md': 'Help.', 'tools.json': JSON.stringify({ tools }) });
  await rehearse(['init', 'suite', '--from', 'prompt.md', '--tools', 'tools.json'], { cwd });
  const loaded = await loadSuite(join(cwd, 'suite'));
  expect(loaded.tools.map(({ info }) => info.effect)).toEqual(['irreversible', 'read']);
});
