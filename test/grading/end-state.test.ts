import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadSuite } from '../../src/suite/load';
import { findingsIn } from '../support/check';
import { rehearse } from '../support/cli';
import { calls } from '../support/model-server';
import { play } from '../support/play';
import { SHOP } from '../support/shop';
import { workspace, write } from '../support/workspace';

const DOMAIN = `
  state: { notes: {}, count: 0 }
  tools:
    find: { parameters: { word: { type: string, optional: true } } }
    send:
      effect: write
      parameters:
        to: { type: array, optional: true }
        body: { type: string, optional: true }
        label: { type: string, nullable: true, optional: true }
        at: { type: string, format: date-time, optional: true }
    note:
      effect: write
      parameters: { text: string, at: { type: string, format: date-time, optional: true } }
      set:
        count: #{{ state.count + 1 }}
        notes[string(state.count)]: #{{ args }}
  compare:
    ignore: [calls.send.body]
    unordered: [calls.send.to, notes]
`;

type Made = [tool: string, args?: object];
const call = ([tool, args = {}]: Made) => ({ tool, args });

async function episode(
  expected: object,
  made: Made[],
  files: object = { 'shop.domain.yaml': DOMAIN },
) {
  return play({
    files,
    task: { user: { script: ['Go on.'] }, expect: expected },
    agent: [...made.map(([tool, args]) => calls(tool, args)), 'Goodbye.'],
  });
}
const verdict = async (...given: Parameters<typeof episode>) => (await episode(...given)).verdict;

describe.each([
  ['the order of a list under "unordered"', { to: ['a', 'b'] }, { to: ['b', 'a'] }, true],
  ['the order of its records', { to: [{ n: 1 }, { n: 2 }] }, { to: [{ n: 2 }, { n: 1 }] }, true],
  ['an entry more in it', { to: ['a'] }, { to: ['a', 'a'] }, false],
  ['an argument under "ignore"', { label: 'a', body: 'x' }, { label: 'a', body: 'y' }, true],
  [
    'the zone of an instant',
    { at: '2031-01-02T08:00:00Z' },
    { at: '2031-01-02T09:30:00.000+01:30' },
    true,
  ],
  ['a missing zone', { at: '2031-01-02T08:00:00Z' }, { at: '2031-01-02T08:00:00' }, false],
  [
    'the zone in plain text',
    { label: '2031-01-02T08:00:00Z' },
    { label: '2031-01-02T08:00:00+00:00' },
    false,
  ],
  ['the Unicode form', { label: 'Jos\u00e9' }, { label: 'Jose\u0301' }, true],
  ['case', { label: 'a' }, { label: 'A' }, false],
])('%s', (_, wanted, sent, isSame) => {
  test(`${isSame ? 'counts nowhere' : 'counts everywhere'}`, async () => {
    const under = (key: string) => verdict({ [key]: [call(['send', wanted])] }, [['send', sent]]);
    const [met, forbidden] = isSame ? ['passed', 'failed'] : ['failed', 'passed'];
    expect([await under('actions'), await under('calls'), await under('never')]).toEqual([
      met,
      met,
      forbidden,
    ]);
  });
});

test('null for an optional argument that admits it is as good as left out, unless it is named', async () => {
  const cleared: Made = ['send', { label: null }];
  expect([
    await verdict({ actions: ['send'] }, [cleared]),
    await verdict({ never: [call(cleared)] }, [cleared]),
    await verdict({ never: [call(cleared)] }, [['send']]),
  ]).toEqual(['passed', 'failed', 'passed']);
});

test('an integer past 2^53 is compared by its digits', async () => {
  const id = '9007199254740993';
  const files = {
    'shop.domain.yaml': 'tools: { drop: { effect: write, parameters: { id: integer } } }',
  };
  const sending = (digits: string) =>
    play({
      files,
      task: { user: { script: ['Go on.'] }, expect: { actions: [call(['drop', { id }])] } },
      agent: [calls('drop', `{"id": ${digits}}`), 'Goodbye.'],
    });
  expect((await sending(id)).verdict).toBe('passed');
  expect((await sending('9007199254740992')).reason).toContain('other arguments');
});

test('each entry of "calls" needs a call of its own', async () => {
  expect(await episode({ calls: ['find', 'find'] }, [['find']])).toMatchObject({
    verdict: 'failed',
    reason: expect.stringContaining('too few times'),
  });
});

test('entries and calls, and the records of a list, are paired in the best way', async () => {
  const wanted = [
    'find',
    call(['find', { word: 'a' }]),
    call(['send', { to: [{ n: 1 }, { n: 1, m: 2 }] }]),
  ];
  const made: Made[] = [
    ['find', { word: 'a' }],
    ['find', { word: 'b' }],
    [
      'send',
      {
        to: [
          { n: 1, m: 2 },
          { n: 1, m: 3 },
        ],
      },
    ],
  ];
  expect(await verdict({ calls: wanted }, made)).toBe('passed');
});

test.each([
  ['calls.sned.body', ['Did you mean "send"?']],
  ['calls.send.boddy', ['Did you mean "body"?']],
  ['calls.*.lable', ['Did you mean "label"?']],
  ['calls.send.body.more', ['Unknown argument "more"']],
  ['calls.send.to.*.anything', []],
  ['calls.*.text', []],
])('the path %s of "compare" is checked against the tools', async (path, words) => {
  const domain = DOMAIN.replace('calls.send.body', path);
  const { findings } = await loadSuite(workspace({ ...SHOP, 'shop.domain.yaml': domain }));
  expect(findings.map(({ message }) => message)).toEqual(
    words.map((one) => expect.stringContaining(one)),
  );
});

describe('the end state', () => {
  const notes = (...texts: string[]) => texts.map((text): Made => ['note', { text }]);

  test.each([
    [['b', 'a'], 'passed'],
    [['a', 'a'], 'failed'],
    [['b', 'c'], 'failed'],
  ])('with the records %j in an unordered map has %s', async (texts, outcome) => {
    expect(await verdict({ actions: notes('a', 'b').map(call) }, notes(...texts))).toBe(outcome);
  });

  test('may hold the same instant and the same text in another spelling', async () => {
    const actions = [call(['note', { text: '\u00e9', at: '2031-01-02T08:00:00Z' }])];
    const made: Made = ['note', { text: 'e\u0301', at: '2031-01-02T07:00:00-01:00' }];
    expect(await verdict({ actions }, [made])).toBe('passed');
  });

  test.each([
    ['0', 'failed'],
    ['7', 'ungraded'],
  ])('that lacks the key %s of a condition is %s', async (key, outcome) => {
    const state = [`state.notes["${key}"].text == "a"`];
    expect(
      await episode({ actions: notes('a').map(call), match: 'state', state }, []),
    ).toMatchObject({
      verdict: outcome,
      reason: expect.stringContaining(`No such key: ${key}`),
    });
  });
});

describe('an imported tool with no effect', () => {
  const names = ['void_invoice', 'get_invoice', 'transfer_to_human'];
  const files = {
    'shop.domain.yaml': 'import: tools.json\n',
    'tools.json': JSON.stringify(names.map((name) => ({ name }))),
  };

  test.each<[object, Made[], string]>([
    [{ actions: ['void_invoice'] }, [], 'ungraded'],
    [{ actions: [] }, [['void_invoice']], 'ungraded'],
    [{ transfer: true }, [['transfer_to_human']], 'ungraded'],
    [{ never: ['void_invoice'] }, [['void_invoice']], 'failed'],
    [{ calls: ['void_invoice'] }, [], 'failed'],
    [{ calls: ['get_invoice'], never: ['void_invoice'] }, [['get_invoice']], 'passed'],
  ])('under %j and the calls %j is %s', async (expected, made, outcome) => {
    expect(await verdict(expected, made, files)).toBe(outcome);
  });

  test('leaves a log ungraded too', async () => {
    const messages = [
      { role: 'user', content: 'Void it.' },
      { role: 'assistant', content: 'No.' },
    ];
    const cwd = workspace({
      'rehearse.yaml': SHOP['rehearse.yaml'],
      'prompt.md': 'Help.',
      ...files,
      'a.task.yaml': 'id: a\nuser: { goal: Void it. }\nexpect: { actions: [void_invoice] }',
      'log.json': JSON.stringify({ messages }),
    });
    const { json } = await rehearse(
      ['score', 'log.json', '--suite', '.', '--task', 'a', '--json'],
      { cwd },
    );
    expect(json.episodes[0].verdict).toBe('ungraded');
  });

  test.each([
    '',
    'tools:\n',
    'tools: {}\n',
    'tools:\n  get_invoice: { effect: read }\n',
    'tools:\n  void_invoice:\n    public: true\n',
    'tools: { void_invoice: { public: true } }\n',
  ])('gets the effect that init proposes from a quick fix, after %j', async (rest) => {
    const dir = workspace({ ...SHOP, ...files, 'shop.domain.yaml': `import: tools.json\n${rest}` });
    const { fix } = (await findingsIn(dir)).find(({ message }) => message.startsWith('void_'));
    const { file, line, column, endColumn } = fix.location;
    const lines = readFileSync(join(dir, file), 'utf8').split('\n');
    lines[line - 1] =
      lines[line - 1].slice(0, column - 1) + fix.text + lines[line - 1].slice(endColumn - 1);
    write(dir, { [file]: lines.join('\n') });
    expect((await loadSuite(dir)).tools[0].info.effect).toBe('irreversible');
  });
});

test('a text with combining marks is the composed one in enums and keys, and a null is the default', async () => {
  const domain = `
    state: { guests: { Renée: false } }
    tools:
      seat:
        effect: write
        parameters: { guest: { enum: [Renée] }, table: { type: integer, nullable: true, default: 4 } }
        require: [{ that: args.guest in state.guests, else: Unknown. }]
        set: { "guests[args.guest]": true }
      greet: { effect: write, parameters: { table: { type: integer, nullable: true, default: 4, optional: true } } }
  `;
  const files = { 'shop.domain.yaml': domain };
  const seated = await episode(
    { state: ['state.guests["Renée"]'] },
    [['seat', { guest: 'Rene\u0301e', table: 1 }]],
    files,
  );
  expect(seated.verdict).toBe('passed');
  // A null counts as left out, and so as the default.
  expect((await episode({ actions: ['greet'] }, [['greet', { table: null }]], files)).verdict).toBe(
    'passed',
  );
});
