import { spawnSync } from 'node:child_process';
import { appendFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openLogs } from '../../../src/formats/logs/open';
import { lines, readLog, readLogs, told } from '../../support/logs';
import { ROOT, workspace } from '../../support/workspace';

const said = (content) => [
  { role: 'user', content },
  { role: 'assistant', content: 'Hello.' },
];
const log = (id, text = 'Hi') => ({ id, messages: said(text) });
const idsOf = (read) => read.map((one) => one.id ?? one);
const score = (args, options) =>
  spawnSync(
    process.execPath,
    [...(options.node ?? []), join(ROOT, 'dist/cli.js'), 'score', ...args, '--json'],
    { encoding: 'utf8', ...options },
  );

test('a folder is walked in order, and a bad file stops no other', () => {
  const dir = workspace({
    'b/2.ndjson': lines([log('c'), log('d')]),
    'b/1.JSON': JSON.stringify(said('Hi')),
    'a.jsonl.gz': gzipSync(lines([log('a'), log('b')])),
    'c.json': '{"name": "x"}',
    'd.json': '',
    'e.jsonl': lines([log('e')]),
    'notes.txt': 'Dear diary',
    '.rehearse/run.jsonl': '{}',
    'node_modules/x/package.json': '{}',
  });
  symlinkSync(dir, join(dir, 'loop'), 'junction');
  expect(idsOf(readLogs(dir, '.', 'e.jsonl', 'gone'))).toEqual([
    ...['a', 'b', join('b', '1.JSON[0]'), 'c', 'd'],
    expect.stringMatching(/^c.json: It is not a list of messages/),
    'd.json is empty.',
    'e',
    'Cannot read gone: there is no such file.',
  ]);
});

test('a rotated file is a log too', () => {
  const dir = workspace({
    'a.jsonl.1': lines([log('a')]),
    'a.jsonl-2027-01-01': lines([log('b')]),
  });
  expect(idsOf(readLogs(dir, '.')).sort()).toEqual(['a', 'b']);
});

test('requests with no conversation id are one conversation where each goes on from the last', () => {
  const [user, agent] = ['user', 'assistant'].map((role) => (content) => ({ role, content }));
  const requestsOf = (...turns) =>
    turns.flatMap((message, at) =>
      at % 2
        ? { request: { messages: turns.slice(0, at) }, response: { choices: [{ message }] } }
        : [],
    );
  const opening = [user('Hi'), agent('Hello')];
  const all = [
    ...requestsOf(...opening, user('Cancel'), agent('Sure?'), user('Yes'), agent('Done')),
    ...requestsOf(...opening, user('Bye'), agent('Goodbye')).reverse(),
    ...requestsOf(...opening),
  ];
  const ends = readLog(lines(all)).map(({ messages }) => messages.at(-1).text);
  expect(ends.sort()).toEqual(['Done', 'Goodbye', 'Hello']);
});

test('a folder with no log says so', () => {
  const dir = workspace({ 'logs/old/a.txt': '' });
  expect(readLogs(dir, 'logs')).toEqual([
    expect.stringContaining('logs holds no file that ends in .json'),
  ]);
});

test('a bad line is named, wherever it stands, and a conversation knows its place', () => {
  const [a, b] = [log('a'), log('b')].map((one) => JSON.stringify(one));
  const file = Buffer.concat([
    Buffer.from(`${a.slice(9)}\n${a}\n\n`),
    Buffer.from(`${b.replace('Hi', 'é')}\n`, 'latin1'),
    Buffer.from(`\uFEFF${b}`),
  ]);
  expect(readLog(file).map((one) => one.place ?? one)).toEqual([
    expect.stringMatching(/^log:1: This is not valid JSON/),
    'log:2',
    expect.stringMatching(/^log:4: This line is not valid UTF-8/),
    'log:5',
  ]);
});

test('a broken line among loose messages leaves its conversation ungraded', () => {
  const loose = (id) => said('Hi').map((message) => ({ conversation_id: id, ...message }));
  const text = `${lines(loose('a'))}{"conversation_id": "a", "ro\n${lines(loose('b'))}`;
  const recordings = readLog(text).filter(({ id }) => id);
  expect(recordings.map(({ id, problem }) => [id, problem])).toEqual([
    ['a', expect.stringContaining('log:3')],
    ['b', undefined],
  ]);
});

test('what is no message among loose messages is named', () => {
  const read = readLog(lines([{ conversation_id: 'a', ...said('Hi')[0] }, null]));
  expect(read.map(({ problem }) => problem)).toEqual([undefined, 'Message 0 has no role.']);
});

test('a line may be longer than what is read at once', () => {
  const long = 'é😀'.repeat(400_000);
  const [first, second] = readLog(lines([log('a', long), log('b')]));
  expect([first.messages[0].text === long, told(second)]).toEqual([
    true,
    ['user: Hi', 'agent: Hello.'],
  ]);
});

test('of a gzip file that is cut short, the start is read and the cut is named', () => {
  const zipped = gzipSync(lines(Array.from({ length: 5000 }, (_, at) => log(`${at}`))));
  const read = idsOf(readLog(zipped.subarray(0, zipped.length / 2)));
  expect([read[0], read[1000], read.at(-1)]).toEqual([
    '0',
    '1000',
    'log cannot be unzipped to its end: unexpected end of file.',
  ]);
});

test('each reading gives the same, though the file grows', () => {
  const turn = (text) => ({ session_id: 's', messages: said(text) });
  const file = join(
    workspace({ log: lines([log('a'), turn('One'), log('b'), turn('Two')]) }),
    'log',
  );
  const logs = openLogs([file]);
  const first = [...logs.read()];
  appendFileSync(file, lines([log('c')]));
  expect([idsOf(first), [...logs.read()]]).toEqual([['a', 'b', 's'], first]);
});

test('stdin is read, zipped or not, and no copy of it is left', () => {
  const [cwd, TMPDIR] = [workspace(), workspace()];
  const text = lines([log('a'), log('b')]);
  for (const input of [text, gzipSync(text)]) {
    const { stdout } = score(['-'], { cwd, input, env: { ...process.env, TMPDIR } });
    expect(idsOf(JSON.parse(stdout).episodes)).toEqual(['a', 'b']);
  }
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith('rehearse'))).toEqual([]);
});

test('a conversation that cannot fit in memory is refused, and the next is read', {
  tags: 'slow',
}, () => {
  const turns = Array.from({ length: 200 }, (_, at) => ({
    session_id: 's',
    messages: said(`${at} `.repeat(30_000)),
  }));
  const cwd = workspace({ log: Buffer.from(lines([...turns, log('a')])) });
  const { episodes, problems } = JSON.parse(
    score(['log'], { cwd, node: ['--max-old-space-size=100'] }).stdout,
  );
  expect([idsOf(episodes), problems]).toEqual([
    ['a'],
    [expect.stringMatching(/^log:\d+: This conversation is left out/)],
  ]);
});
