import { describe, expect, test } from 'vitest';
import { check } from '../support/check';
import { calls } from '../support/model-server';
import { modelServer, playSuite } from '../support/play';
import { workspace } from '../support/workspace';

const cancel = (code = '04417') => calls('cancelReservation', { code });

describe('a prompt, a tools.json and one task', () => {
  test.each([
    ['does nothing', [], 'No call of cancelReservation(code: "04417") succeeded.'],
    [
      'gives up at the mocked error',
      [cancel()],
      'No call of cancelReservation(code: "04417") succeeded.',
    ],
    ['tries again', [cancel(), cancel()], undefined],
    [
      'cancels twice',
      [cancel(), cancel(), cancel()],
      'cancelReservation(code: "04417") is not in the reference solution.',
    ],
    [
      'cancels another',
      [cancel('1'), cancel('1')],
      'cancelReservation was called with other arguments.',
    ],
  ])('judge an agent that %s', async (_, moves, failure) => {
    const { url, requests } = await modelServer({
      user: ['Cancel 04417.', 'Yes.', '###STOP###'],
      agent: [
        calls('getReservation', { code: '04417' }),
        'Shall I cancel reservation 04417?',
        ...moves,
        'Bye.',
      ],
    });
    const [{ verdict, reason }] = await playSuite(workspace({}, 'examples/own-tools'), {
      overrides: { model: 'm', baseUrl: url },
    });
    expect([verdict, reason]).toEqual([failure ? 'failed' : 'passed', failure]);
    expect(requests.agent[0].tools[1].function).toMatchObject({
      description: 'Cancel a reservation.',
      parameters: { required: ['code'] },
    });
  });
});

test('an imported tool with no effect gets a warning, and a misspelt annotation an error', () =>
  check({
    'shop.domain.yaml': `
      import: tools.json
      tools:
        book: { effect: write }
        cancle: { effect: irreversible }
        ^^^^^^ error: Did you mean "cancel"?
    `,
    'tools.json': `
      { "tools": [
        { "type": "function", "function": { "name": "book" } },
        { "type": "function", "name": "cancel", "parameters": { "type": "object" } }
                                       ^^^^^^ warning: cancel is imported but has no effect
      ] }
    `,
  }));

test('set-up calls and assertions must exist', () =>
  check({
    'rehearse.yaml': 'prompt: prompt.md\ndomain: telecom',
    'a.task.yaml': `
      user: { goal: Ask. }
      setup: [{ call: turn_data_of }]
                      ^^^^^^^^^^^^ error: Unknown function "turn_data_of"
      expect: { asserts: [{ call: assert_can_send_sms }] }
                                  ^^^^^^^^^^^^^^^^^^^ error: Did you mean "assert_can_send_mms"?
    `,
  }));

test('a name that model servers refuse comes with one that they take', async () => {
  await check({
    'shop.domain.yaml': 'import: tools.json',
    'tools.json': `
      [{ "name": "gmail.send" }]
                  ^^^^^^^^^^ error: Rename it to "gmail_send"
                  ^^^^^^^^^^ warning: gmail.send is imported but has no effect
    `,
  });
  await check({
    'rehearse.yaml': 'prompt: prompt.md\ndomain: own.js',
    'own.js': `
      export default { tools: { 'gmail.send': { run() {} } } };
                                 ^^^^^^^^^^ error: Rename it to "gmail_send"
    `,
  });
});
