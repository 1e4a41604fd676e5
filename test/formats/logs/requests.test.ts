import { describe, expect, test } from 'vitest';
import { lines, readLog, told } from '../../support/logs';
import { agent, read, result, stepsOf, TALK, TOLD } from './talk';

describe('a log of requests', () => {
  const talk = TALK.with(7, result('c2', 'Error: locked'));
  const expected = TOLD.with(5, 'cancel {"id":"W1"} failed Error: locked');
  const requests = (conversation_id) =>
    stepsOf(talk).flatMap(({ kind, input, output }, id) =>
      kind === 'model'
        ? {
            id,
            conversation_id,
            request: { messages: input },
            response: { choices: [{ message: output }] },
          }
        : [],
    );

  test.each([
    ['in order', requests('a')],
    ['newest first', requests('a').reverse()],
    [
      'with only the last response',
      requests('a').map((one, at, all) =>
        at < all.length - 1 ? { ...one, response: undefined } : one,
      ),
    ],
  ])('is one conversation for one id, %s', (_, all) => {
    const recordings = readLog(lines(all));
    expect(recordings.flatMap(told)).toEqual(expected);
    expect(recordings[0].id).toBe('a');
    expect(recordings[0].messages.map(({ index }) => index)).toEqual([
      1, 2, 4, 5, 6, 8, 10, 11, 12,
    ]);
  });

  test('may have only one turn on each line, and the same words in two', () => {
    const turns = [talk.slice(0, 5), talk.slice(5, 11), talk.slice(11)];
    expect(read(lines(turns.map((messages) => ({ thread_id: 'a', messages }))))).toEqual(expected);
  });

  test.each([
    ['two lines are', [0, 1, 2], undefined],
    ['one line is', [1, 2], undefined],
    ['lines with a task are', [0, 1, 2], 'cancel'],
  ])('says that a turn may be lost on a broken line, when %s left', (_, kept, task) => {
    const turns = [talk.slice(0, 5), talk.slice(5, 11), talk.slice(11)];
    const all = turns.map((messages) => JSON.stringify({ thread_id: 'a', task, messages }));
    const broken = all.with(1, all[1].slice(0, 60));
    const other = JSON.stringify({ thread_id: 'b', messages: talk });
    const [problem, harmed, sound] = readLog([...kept.map((at) => broken[at]), other].join('\n'));
    expect([problem, harmed.problem, sound.problem]).toEqual([
      expect.stringMatching(/^log:\d: /),
      expect.stringContaining('may be lost. log:'),
      undefined,
    ]);
  });

  test('keeps apart the whole conversations of one session', () => {
    const other = talk.with(-1, agent('Bye.'));
    const recordings = readLog(
      lines([talk, other].map((messages, id) => ({ id, session_id: 's', messages }))),
    );
    expect(recordings.map((one) => [one.id, told(one)])).toEqual([
      ['0', expected],
      ['1', expected.with(-1, 'agent: Bye.')],
    ]);
  });

  test('keeps interleaved conversations apart', () => {
    const other = requests('b');
    const recordings = readLog(lines(requests('a').flatMap((one, at) => [one, other[at]])));
    expect(recordings.map((one) => [one.id, told(one)])).toEqual([
      ['a', expected],
      ['b', expected],
    ]);
  });

  test('follows a chain of responses, and says if its start is missing', () => {
    const exchange = (previous_response_id, input, id, output) => ({
      request: { previous_response_id, input },
      response: { object: 'response', id, output: [output] },
    });
    const chain = [
      exchange(undefined, 'Cancel W1.', 'r1', agent('Sure?')),
      exchange('r1', 'Yes.', 'r2', {
        type: 'function_call',
        call_id: 'c',
        name: 'cancel',
        arguments: '{}',
      }),
      exchange(
        'r2',
        [{ type: 'function_call_output', call_id: 'c', output: 'done' }],
        'r3',
        agent('Done.'),
      ),
    ];
    expect(read(lines(chain))).toEqual([
      'user: Cancel W1.',
      'agent: Sure?',
      'user: Yes.',
      'cancel {} gave done',
      'agent: Done.',
    ]);
    expect(readLog(lines([chain[0], chain[0]]))).toHaveLength(2);
    for (const rest of [chain.slice(1), chain.slice(1, 2)])
      expect(readLog(lines(rest))[0].problem).toContain('the response r1');
  });
});
