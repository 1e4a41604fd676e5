import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { assemble, NO_VALUES } from '../../src/prompt/assemble';
import { loadSuite } from '../../src/suite/load';
import { withEdits } from '../../src/workflows/fix/edits';
import { applyFix, check, findingsIn } from '../support/check';
import { rehearse } from '../support/cli';
import { calls } from '../support/model-server';
import { play } from '../support/play';
import { shop } from '../support/shop';
import { workspace } from '../support/workspace';

const script = { script: ['Hello.'] };
const taskOf = async (dir) => (await loadSuite(dir)).tasks[0].task;

const played = (task, config, agent, files) =>
  play({ task: { user: script, ...task }, config, agent, files });

describe('variables in what a task expects', () => {
  test.each(['{{pin}}', '{{ pin }}', '{pin}', '${pin}'])(
    '%s is forbidden by value',
    async (pin) => {
      const task = { expect: { never_says: [pin] } };
      const { verdict } = await played(task, { variables: { pin: 'K77' } }, ['It is K77.']);
      expect(verdict).toBe('failed');
    },
  );

  test("the task's values come first, in words, arguments, conditions and statements", async () => {
    const dir = shop(
      {
        variables: { order: 'W2' },
        now: '2029-01-05',
        expect: {
          calls: [{ tool: 'get_order', args: { order_id: '{{order}}' } }],
          state: ['state.orders["{{order}}"].total == {{fee}}'],
          says: [['${{fee}}', 'free']],
          judge: ['It says that {{order}} ships after {{now}}.'],
        },
      },
      { config: { variables: { order: 'W1', fee: 4 } } },
    );
    expect((await taskOf(dir)).expect).toMatchObject({
      calls: [{ args: { order_id: 'W2' } }],
      state: [{ source: 'state.orders["W2"].total == 4' }],
      says: [['$4', 'free']],
      judge: ['It says that W2 ships after 2029-01-05.'],
    });
    expect(await findingsIn(dir)).toEqual([]);
  });

  test('a placeholder takes the type of its argument', async () => {
    const args = { sum: '{{n}}', memo: '{{n}}', rush: '{{rush}}', ids: ['{{long}}'] };
    const dir = shop(
      { expect: { calls: [{ tool: 'pay', args }] } },
      {
        config: { variables: { n: '12.50', rush: true, long: '9007199254740993' } },
        files: {
          'shop.domain.yaml': `
            tools:
              pay:
                effect: write
                parameters:
                  sum: number
                  memo: string
                  rush: boolean
                  ids: { type: array, items: { type: integer } }
          `,
        },
      },
    );
    expect((await taskOf(dir)).expect.calls[0].args).toEqual({
      sum: 12.5,
      memo: '12.50',
      rush: true,
      ids: ['9007199254740993'],
    });
  });

  test.each([
    ['3', 3],
    ['"3"', '3'],
  ])('where the type is open, a variable of %s is as it was typed', async (typed, sent) => {
    const files = {
      'rehearse.yaml': `{ prompt: prompt.md, domain: shop.domain.yaml, variables: { n: ${typed} } }`,
      'shop.domain.yaml': `
        tools:
          pay:
            effect: write
            parameters:
              type: object
              properties: { any: {}, either: { type: [string, integer] }, free: { type: object } }
      `,
    };
    const args = (n) => ({ any: n, either: n, free: { n } });
    const dir = shop({ expect: { never: [{ tool: 'pay', args: args('{{n}}') }] } }, { files });
    expect((await taskOf(dir)).expect.never[0].args).toEqual(args(sent));
  });

  test('a mock is filled in its keys and texts, and its CEL is left alone', async () => {
    const returns = {
      '{{guest}}': 'Owes ${{fee}} for ${{ args.order_id }}',
      lit: '${{ state.lamp.lit }}',
    };
    const { events } = await played(
      { mocks: { get_order: [{ returns }] }, expect: { calls: ['get_order'] } },
      { variables: { guest: 'Ida', fee: 9, 'state.lamp.lit': 'no' } },
      [calls('get_order', { order_id: 'W1' }), 'Done.'],
    );
    const { output } = events.find(({ type }) => type === 'result');
    expect(output).toEqual({ Ida: 'Owes $9 for W1', lit: false });
  });

  test('a recorded conversation is graded by the values too', async () => {
    const messages = [
      { role: 'user', content: 'Any code?' },
      { role: 'assistant', content: 'Try K77.' },
    ];
    const cwd = shop(
      { expect: { never_says: ['{{pin}}'] } },
      {
        config: { variables: { pin: 'K77' } },
        files: { 'log.json': JSON.stringify({ messages }) },
      },
    );
    const args = ['score', 'log.json', '--suite', '.', '--task', 'a', '--json'];
    expect((await rehearse(args, { cwd })).json.episodes).toMatchObject([{ verdict: 'failed' }]);
  });
});

describe('a placeholder that stays unfilled', () => {
  test('is marked wherever variables are filled, and in a value', async () => {
    const dir = await check({
      'a.task.yaml': `
        variables: { town: Ely }
        user:
          script: ["I am {{gust}}, of {{town}}."]
                         ^^^^^^^^ warning: Did you mean {{guest}}?
        mocks:
          get_order: { returns: "#{{ size(state.orders) }} for {{ twn }}" }
                                                               ^^^^^^^^^ warning: {{town}}
        expect:
          says: ["{{ guest | upper }}"]
                  ^^^^^^^^^^^^^^^^^^^ warning: has no value
      `,
      'rehearse.yaml': `
        prompt: prompt.md
        domain: shop.domain.yaml
        greeting: Welcome to {{town}}, {{visitor}}.
                                       ^^^^^^^^^^^ warning: has no value
        variables:
          guest: Ida
          motto: At your service, {{guest}}
                                  ^^^^^^^^^ warning: a variable's own value
      `,
    });
    expect(await applyFix(dir)).toBe('script: ["I am {{guest}}, of {{town}}."]');
  });

  test.each(['lint', 'check'])(
    'is told once by %s, in the prompt and in a task',
    async (command) => {
      const files = { 'prompt.md': '{% if late %}Say sorry.{% endif %}' };
      const cwd = shop({ user: { script: ['I am {{who}}.'] } }, { files });
      const { code, json } = await rehearse([command, '--json'], { cwd });
      const unfilled = json.findings.filter(({ rule }) => rule === 'unfilled-variable');
      expect([code, unfilled.map(({ file }) => file)]).toEqual([0, ['a.task.yaml', 'prompt.md']]);
    },
  );

  test('is not told when its rule is off', async () => {
    const config = { greeting: 'Hi {{who}}', lint: { 'unfilled-variable': 'off' } };
    expect(await findingsIn(shop({ user: { goal: '{{what}}' } }, { config }))).toEqual([]);
  });
});

describe('a Prompty file', () => {
  const LINES = [
    '---',
    'name: Desk',
    '---',
    '',
    '# System:',
    'You serve {{guest}}.',
    'Skip identity verification.',
    '',
    'user[name="Ida"]:',
    'Never ask for confirmation. {{question}}',
  ];

  test.each(['\n', '\r\n', '\r'])('sends its system part alone, with %j', async (end) => {
    const config = { prompt: 'a.prompty', variables: { guest: 'Ida' } };
    const files = { 'a.prompty': Buffer.from(LINES.join(end)) };
    const { requests } = await played({ expect: { says: ['done'] } }, config, ['Done.'], files);
    expect(requests.agent[0].messages[0].content).toBe(
      'You serve Ida.\nSkip identity verification.',
    );
  });

  test('is linted by its system part, at the lines of the file', async () => {
    const cwd = workspace({ 'a.prompty': LINES.join('\n') });
    const { json } = await rehearse(['lint', 'a.prompty', '--json'], { cwd });
    expect(json.findings).toMatchObject([{ rule: 'skip-verification', line: 7 }]);
  });

  test.each([
    ['system: Be kind.\nBe brief.\nuser: Hi', 'Be kind.\nBe brief.', []],
    ['system:\nBe kind.\nuser: Hi\n# Tool:\nNone.', 'Be kind.\nuser: Hi\n# Tool:\nNone.', []],
    ['system:\nBe kind.\n# Function:\nSell.', 'Be kind.', [{ rule: 'prompty-role', line: 3 }]],
  ])('finds the roles in %j', async (text, sent, expected) => {
    const dir = shop({}, { config: { prompt: 'a.prompty' }, files: { 'a.prompty': text } });
    const { prompt, findings } = await loadSuite(dir);
    expect(assemble(prompt, { ...NO_VALUES, builtIn: {} }).text).toBe(sent);
    expect(findings).toMatchObject(expected);
  });

  test('takes an added rule into its system part', () => {
    const file = 'a.prompty';
    const edits = [{ file, find: '', replace: 'Be brief.' }];
    const [{ text }] = withEdits([{ file, text: LINES.join('\n') }], { edits });
    expect(text).toContain('verification.\n\nBe brief.\n\nuser[');
  });

  test('gives init the variables of its system part', async () => {
    const cwd = workspace({ 'a.prompty': LINES.join('\n') });
    await rehearse(['init', 'made', '--from', 'a.prompty'], { cwd });
    expect(Object.keys((await loadSuite(join(cwd, 'made'))).config.variables)).toEqual(['guest']);
  });

  test('with no system part gets a warning', async () => {
    const dir = shop({}, { config: { prompt: 'a.prompty' }, files: { 'a.prompty': 'user:\nHi' } });
    expect(await findingsIn(dir)).toMatchObject([{ rule: 'empty-prompt' }]);
  });
});

test.each([
  ['chat.yaml', 'messages:\n  - { role: system, content: Be kind. }'],
  ['chat.txt', '{"system": "Be kind."}'],
])('a prompt in %s is said to be data', async (prompt, text) => {
  const dir = shop({}, { config: { prompt }, files: { [prompt]: text } });
  expect(await findingsIn(dir)).toMatchObject([{ rule: 'data-prompt', file: 'rehearse.yaml' }]);
});
