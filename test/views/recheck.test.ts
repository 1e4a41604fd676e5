import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { randomFrom } from '../../src/base/data/random';
import { movedDown } from '../../src/base/text/finding';
import { fingerprintsOf } from '../../src/runner/scenario';
import { loadSuite } from '../../src/suite/load';
import { LoadMemory } from '../../src/suite/loader';
import { withModules } from '../../src/suite/modules/host-process';
import { readingJobs } from '../../src/views/worker/reading-jobs';
import { checkSuite } from '../../src/workflows/check';
import { workspace, write } from '../support/workspace';

const { signal } = new AbortController();

const BODIES = [
  'user: { goal: Cancel W1. }\nexpect:\n  actions:\n    - { tool: cancel, args: { id: W1 } }',
  'user:\n  goal: >-\n    Cancel it,\n    {{nmae}}.\nexpect:\n  actions:\n    - tool: cancel\n      args: { id: W9 }',
  'persona: gran\nuser:\n  script:\n    - Hello.\nexpect:\n  never: [cancel]\n# A remark.\n',
  'user: { goal: Ask. }\nsetup:\n  orders.W1.status: ${{ state.absent.key }}\nexpect: { says: [a] }',
  'variables: { own: 1 }\nuser:\n  goal: Ask of #W1\nexpect:\n  says: ["{{name}}"]',
  'user: { goal: Ask. }\nexpect:\n  actions: []\n  state:\n    - state.orders.W1.status == "gone"',
];
const entry = (id, body) => `  - id: ${id}\n${body.replace(/^(?=.)/gm, '    ')}\n`;
const FILES = {
  'rehearse.yaml': 'prompt: prompt.md\ndomain: a.domain.yaml\nvariables: { name: Ann }\n',
  'prompt.md': 'Help {{name}} with {{own}}.\n',
  'state.json': '{ "orders": { "W1": { "status": "open" } } }\n',
  'a.domain.yaml': `state: state.json
tools:
  cancel:
    description: Cancels an order.
    effect: write
    parameters: { id: string }
    set:
      orders[args.id].status: \${{ state.orders[args.id].status + "-cancelled" }}
    returns: Done
`,
  'gran.persona.yaml': 'description: Slow.\nage: 80\n',
  'a.task.yaml': `# Tasks.\ntasks:\n${[...BODIES, ...BODIES].map((body, at) => entry(`a${at}`, body)).join('')}`,
  'b.task.yaml': `tasks:
  - { id: b0, user: &u { goal: Hi. }, expect: { says: [a] } }
${entry('b1', BODIES[1])}  - { id: b2, user: *u, expect: { says: [a] } }
  - { user: { goal: Hi. }, expect: { says: [a] } }
---
- { id: b4, user: { goal: Hi. }, expect: { says: [a] } }
`,
  'c.task.yaml': `${BODIES[1]}\n`,
};
const LINES = [
  ...['', '# Note', '---', '...', 'tasks:', 'x-own: &u { goal: Bye. }', 'usr: 1', '%YAML 1.1\n---'],
  ...['  - id: a0', '  - {}', '  -', '   - id: z', '- id: y', '  - |', '    knows: x', '\tid: 1'],
  ...['    id: twice', '    user: *u', '    <<: *u', '    description: "open', '    tags: [a,'],
  ...BODIES.map((body) => entry('new', body).trimEnd()),
];
const SWAPS = [
  ['W1', 'W9'],
  ['W9', 'W1'],
  ['open', 'gone'],
  ['Ann', 'Bob'],
  ['80', '81'],
  ['Help', 'Serve'],
  ['cancel', 'void'],
  ['write', 'read'],
];

function edited(text, pick) {
  const lines = text.split('\n');
  const place = (items) => pick([...Array(items.length + 1).keys()]);
  const [line, offset] = [place(lines), place(text)];
  const entries = text.split(/^(?= {2}- )/m);
  const [one, other] = [place(entries), place(entries)];
  return pick([
    () => lines.toSpliced(line, 0, pick(LINES)).join('\n'),
    () => lines.toSpliced(line, 0, '', '# Moves the rest.').join('\n'),
    () => lines.toSpliced(line, 1).join('\n'),
    () =>
      lines.toSpliced(line, 1, pick([` ${lines[line] ?? ''}`, lines[line]?.slice(1)])).join('\n'),
    () => text.slice(0, offset) + pick([...'a "\'[]{}:#&*!-|\n']) + text.slice(offset),
    () => text.slice(0, offset) + text.slice(offset + pick([1, 1, 40])),
    () => text.slice(0, offset) + text.slice(offset).replace(...pick(SWAPS)),
    () => text.replace(...pick(SWAPS)),
    () => entries.toSpliced(one, 1).toSpliced(other, 0, entries[one]).join(''),
    () => entries.toSpliced(other, 0, entries[one]).join(''),
  ])();
}

async function checked(dir, unsaved, memory?) {
  const loaded = await loadSuite(dir, { trusted: true, unsaved, memory });
  const tasks = loaded.tasks.map(({ task, moved = 0, ...rest }) => ({
    ...rest,
    fingerprint: task && loaded.suite && fingerprintsOf(loaded.suite, [task], [task.persona]),
    places: Object.entries(task?.places ?? {}).map(([name, at]) => [name, movedDown(at, moved)]),
  }));
  const { lint, files } = loaded;
  return { findings: await checkSuite(loaded, signal), tasks, lint, files };
}

test.each(Array.from({ length: Number(process.env.RUNS ?? 4) }, (_, seed) => seed))(
  'after each of 60 random edits, a check from memory equals a cold one (seed %d)',
  async (seed) => {
    const random = randomFrom('edits', seed);
    const pick = (choices) => choices[Math.floor(random() * choices.length)];
    const dir = workspace(FILES);
    const memory = new LoadMemory();
    let texts = FILES;
    for (let step = 0; step < 60; step++) {
      const file = random() < 0.6 ? 'a.task.yaml' : pick(Object.keys(FILES));
      // Errors must also go away again, or the suite would soon be broken for good.
      const from = random() < 0.3 ? FILES : { ...FILES, ...pick([texts, { [file]: texts[file] }]) };
      texts = { ...from, [file]: edited(from[file], pick) };
      const unsaved = Object.fromEntries(
        Object.entries(texts).map(([name, text]) => [join(dir, name), text]),
      );
      expect(await checked(dir, unsaved, memory), texts[file]).toEqual(await checked(dir, unsaved));
    }
  },
);

test('only the tasks that an edit concerns are read again', async () => {
  const dir = workspace(FILES);
  const memory = new LoadMemory();
  const seen = new Set();
  const readAfter = async (file, from, to) => {
    write(dir, { [file]: readFileSync(join(dir, file), 'utf8').replace(from, to) });
    const { tasks } = await loadSuite(dir, { memory });
    const fresh = tasks.filter(({ task }) => task && !seen.has(task));
    for (const { task } of fresh) seen.add(task);
    return fresh.map(({ id }) => id);
  };
  const all = await readAfter('prompt.md', '', '');
  expect(all).toEqual(expect.arrayContaining(['a0', 'a11', 'b2', 'c']));
  expect(await readAfter('prompt.md', 'Help', 'Serve')).toEqual([]);
  expect(await readAfter('a.task.yaml', 'id: a1\n', 'id: a1\n\n    tags: [x]\n')).toEqual(['a1']);
  expect(await readAfter('a.task.yaml', 'tags: [x]', 'tags: [x')).toEqual([]);
  expect(await readAfter('a.task.yaml', 'tags: [x', 'tags: [y]')).toEqual(['a1']);
  expect(await readAfter('b.task.yaml', 'Hi.', 'Bye.')).toEqual(['b0', 'b2', 'b-4']);
  expect(await readAfter('gran.persona.yaml', '80', '81')).toEqual(['a2', 'a8']);
  expect(await readAfter('state.json', 'open', 'sent')).toEqual(all);
  expect(await readAfter('rehearse.yaml', 'Ann', 'Bob')).toEqual(all);
});

test('a task with no stated date is checked again the next day', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2030-01-01T12:00:00Z') });
  onTestFinished(() => void vi.useRealTimers());
  const body = `user: { goal: Hi. }\nexpect:\n  actions: []\n  says: [a]\n  state: ['now < timestamp("2030-01-02T00:00:00Z")']`;
  const dir = workspace({ ...FILES, 'a.task.yaml': `tasks:\n${entry('a', body)}` });
  const memory = new LoadMemory();
  const rules = async () =>
    (await checked(dir, {}, memory)).findings.flatMap(({ file, rule }) =>
      file === 'a.task.yaml' ? rule : [],
    );
  expect(await rules()).toEqual([]);
  vi.setSystemTime(new Date('2030-01-02T12:00:00Z'));
  expect(await rules()).toEqual(['reference-mismatch']);
});

test("a module's domain still serves an edited task once its process has ended, and follows its own edits", async () => {
  const dir = workspace({}, 'templates/module');
  const inspect = (unsaved = {}) =>
    withModules(() => readingJobs.inspect({ dir, unsaved, trusted: true }, { signal }));
  const { files, tasks, findings } = await inspect();
  const tasksFile = join(dir, tasks[0].location.file);
  const text = readFileSync(tasksFile, 'utf8');
  const renamed = await inspect({ [tasksFile]: `\n${text.replaceAll('- id: ', '- id: new-')}` });
  expect([renamed.findings, renamed.tasks[0].id]).toEqual([findings, `new-${tasks[0].id}`]);

  const code = files.find((file) => file.endsWith('.ts'));
  const broken = await inspect({ [join(dir, code)]: 'throw new Error("Edited");' });
  expect(broken.findings[0].message).toContain('Edited');
});
