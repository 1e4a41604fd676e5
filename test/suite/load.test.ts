import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { generatedFiles } from '../../scripts/generated-files';
import { assemble } from '../../src/prompt/assemble';
import { setAgentModel } from '../../src/suite/edit-config';
import { loadSuite } from '../../src/suite/load';
import { scanTasks } from '../../src/suite/yaml/list-entries';
import { check, findingsIn } from '../support/check';
import { SHOP } from '../support/shop';
import { ROOT, workspace } from '../support/workspace';

const TASK = 'user: { goal: Ask. }\nexpect: { says: [done] }\n';

describe('names that must exist', () => {
  test("among the customer's tools, in a script", async () => {
    const task = 'user: { script: [{ tool: pay }] }\nexpect: { says: [done] }';
    expect(await findingsIn(workspace({ ...SHOP, 'a.task.yaml': task }))).toMatchObject([
      { rule: 'unknown-tool', message: expect.stringContaining(`Unknown customer's tool "pay"`) },
    ]);
  });

  test('in a task', () =>
    check({
      'a.task.yaml': `
        persona: hrad
                 ^^^^ error: Unknown persona "hrad". Did you mean "hard"?
        user: { goal: Ask., knows: { email: a@example.com } }
        critical: [mail]
                   ^^^^ error: Did you mean "email"?
        mocks: { get_ordr: [{ returns: 1 }] }
                 ^^^^^^^^ error: Did you mean "get_order"?
        expect:
          never:
            - cancel_ordr
              ^^^^^^^^^^^ error: Did you mean "cancel_order"?
            - { tool: cancel_order, args: { orderid: W1 } }
                                            ^^^^^^^ error: Unknown argument "orderid"
            - { tool: press_switch, by: agent }
                                        ^^^^^ error: Only the user has the tool
          state: [stat.lamp.lit]
                  ^^^^^^^^^^^^^ error: Did you mean "state"?
      `,
    }));

  test('in rehearse.yaml', () =>
    check({
      'rehearse.yaml': `
        prompt: [prompt.md, gone.md]
                            ^^^^^^^ error: Cannot read gone.md: there is no such file
        models:
          agent:
            name: m
            baseURL: http://localhost:1/v1
            ^^^^^^^ error: Did you mean "base_url"?
            api_key: abc
            ^^^^^^^ error: Keep keys out of suite files
            max_tokens: 100
          user: { name: m, base_url: "localhost:1" }
                                     ^^^^^^^^^^^^^ error: starts with http://
      `,
    }));

  test('in a domain', () =>
    check({
      'shop.domain.yaml': `
        state: state.json
        tools:
          pay:
          ^^^ warning: changes the state but has no effect
            parameters: { amount: numbr }
                                  ^^^^^ error: Did you mean "number"?
            set: { "a[": 1 }
                   ^^^^ error: is not a path
            returns: #{{ args.amount + }}
                     ^^^^^^^^^^^^^^^^^^^^ error: is not valid CEL
      `,
      'state.json': `
        { "a": 1
          "b": 2 }
          ^^^ error: not valid JSON: comma expected
      `,
    }));

  test('ids are unique across files', () =>
    check({
      'a.task.yaml': TASK,
      'b.task.yaml': `id: a\n    ^ error: already defined at a.task.yaml:1\n${TASK}`,
    }));
});

test('slips that would quietly weaken a task are errors', () =>
  check({
    'a.task.yaml': `
      user: { goal: Ask. }
      never: &bad [cancel_order]
      ^^^^^ error: "never" belongs under "expect"
    `,
    'b.task.yaml': `
      user: { goal: Ask. }
      expect:
        actions:
        ^^^^^^^ error: Write [] for an unchanged state
        says: [1,084.50]
              ^^^^^^^^^^ error: splits 1,084.50 at its comma
        never: [{ tool: get_order, args: { order_id: [W1] } }]
                                         ^^^^^^^^^^^^^^^^^^ error: No call of get_order can match this
    `,
  }));

test('edits that would ignore their arguments are marked', () =>
  check({
    'shop.domain.yaml': `
      tools:
        a:
          effect: write
          set: { remove: voucher }
                 ^^^^^^ error: belongs in a list of steps
        b:
          effect: write
          set:
            - for: f in args.all
              set: { flights.f.seats: state.left }
                     ^^^^^^^^^^^^^^^ warning: write [f]
                                      ^^^^^^^^^^ warning: stored as text
    `,
  }));

test('what a customer knows may be nested or listed, and stays as typed', async () => {
  const knows = async (typed) => {
    const dir = workspace({
      ...SHOP,
      'a.task.yaml': `user: { goal: Ask., knows: ${typed} }\nexpect: { says: a }`,
    });
    return (await loadSuite(dir)).tasks[0].task.spec.user.knows;
  };
  expect(await knows('{ items: [{ price: 12.10 }] }')).toEqual({ items: [{ price: '12.10' }] });
  expect(await knows('[zip: 02134, name: Al]')).toEqual({ zip: '02134', name: 'Al' });
});

test('a suite owns the files below it, down to the next suite', async () => {
  const dir = workspace({
    ...SHOP,
    'deep/er/mine.task.yml': TASK,
    'inner/rehearse.yaml': 'prompt: ../prompt.md',
    'inner/theirs.task.yaml': TASK,
    'node_modules/x/no.task.yaml': TASK,
  });
  const ids = async (folder) => (await loadSuite(folder)).tasks.map(({ id }) => id);
  expect([await ids(dir), await ids(join(dir, 'inner'))]).toEqual([['mine'], ['theirs']]);
});

test('the prompt is filled in, and maps back to its files and lines', () => {
  const files = [
    {
      file: 'a.md',
      text: '{{who}} {who} ${who} {{ now }} {now} {other} {"a": 1}\n{{rules}}\nAfter.\n',
    },
    { file: 'b.md', text: 'One.\nTwo.\n' },
  ];
  const prompt = assemble(files, {
    variables: { who: '$&', rules: 'First.\nSecond.' },
    builtIn: { now: 'noon' },
  });
  expect(prompt.text).toBe(
    '$& $& $& noon {now} {other} {"a": 1}\nFirst.\nSecond.\nAfter.\n\nOne.\nTwo.',
  );
  const origins = ['Second', 'After', 'Two'].map((word) => {
    const at = prompt.text.indexOf(word);
    const { file, line, offset } = prompt.origins.findLast((origin) => origin.offset <= at);
    return { file, line: line + prompt.text.slice(offset, at).split('\n').length - 1 };
  });
  expect(origins).toEqual([
    { file: 'a.md', line: 2 },
    { file: 'a.md', line: 3 },
    { file: 'b.md', line: 2 },
  ]);
});

test('a comment for the linter is taken out even if it is spaced with tabs', () => {
  const text = 'One. <!--\trehearse-ignore secret\t-->';
  expect(assemble([{ file: 'a.md', text }], { variables: {} }).text).toBe('One.');
});

test.each([
  ['prompt: [a,b] # mine', 'prompt: [a,b] # mine\nmodels:\n  agent: new\n'],
  ['models:\nprompt: a\n', 'models:\n  agent: new\nprompt: a\n'],
  [
    'models:\n  agent: old # why\n  judge: j\n\nnow: 1\n',
    'models:\n  agent: new # why\n  judge: j\n\nnow: 1\n',
  ],
  [
    'models:\n  agent: { name: old, base_url: u, temperature: 0 }\n',
    'models:\n  agent: { name: new, temperature: 0 }\n',
  ],
])('choosing a model leaves the rest of %j alone', (before, after) => {
  const { start, end, text } = setAgentModel(before, { name: 'new' });
  expect(before.slice(0, start) + text + before.slice(end)).toBe(after);
});

test.each(Object.entries(generatedFiles()))('%s is up to date (npm run generate)', (path, text) => {
  expect(readFileSync(join(ROOT, path), 'utf8').replaceAll('\r', '')).toBe(text);
});

test('the quick scan for lenses agrees with the loader, or gives up', async () => {
  const ids = ['plain-1.2', '"[a] b|c"', "'#7' # a note"];
  const text = `tasks:\r\n${ids.map((id) => `  - id: ${id}\r\n    user: { script: [Hi] }\r\n`).join('')}`;
  const { tasks } = await loadSuite(workspace({ ...SHOP, 'a.task.yaml': Buffer.from(text) }));
  expect(scanTasks('a.task.yaml', text)).toEqual(
    tasks.map(({ id, location }) => ({ id, location })),
  );
  expect(scanTasks('a.task.yaml', `${text}  - { id: flow }\n`)).toBeUndefined();
});
