import { expect, test } from 'vitest';
import { findingsIn } from '../support/check';
import { SHOP } from '../support/shop';
import { workspace, write } from '../support/workspace';

const SAYS = 'expect: { says: [a] }\n';
const USER = 'user:\n  goal: Hi.\n';

async function findingOn(text, file = 'a.task.yaml') {
  const dir = workspace({ ...SHOP, [file]: Buffer.from(text) });
  const findings = await findingsIn(dir);
  return { dir, ...findings.find(({ rule }) => rule === 'unknown-key') };
}

function withFix(text, { location, text: replacement }) {
  const offset = (line, column) =>
    text.split('\n', line - 1).reduce((sum, { length }) => sum + length + 1, column - 1);
  const [start, end] = [
    offset(location.line, location.column),
    offset(location.endLine, location.endColumn),
  ];
  return text.slice(0, start) + replacement + text.slice(end);
}

test.each([
  [
    `${USER}knows:\n  # Hers.\n  zip: "02134"\n${SAYS}`,
    '"knows" belongs under "user".',
    `${USER}  knows:\n    # Hers.\n    zip: "02134"\n${SAYS}`,
  ],
  [
    `knows: 2026-01-01\n${USER}${SAYS}`,
    '"knows" belongs under "user".',
    `${USER}  knows: 2026-01-01\n${SAYS}`,
  ],
  [
    `tasks:\n  - id: a\n    user: { goal: Hi. }\n    knows: { a: b }\n    ${SAYS}`,
    '"knows" belongs under "user".',
    `tasks:\n  - id: a\n    user: { goal: Hi., knows: { a: b } }\n    ${SAYS}`,
  ],
  [`${USER}says:\n- a\n`, '"says" belongs under "expect".', `${USER}expect:\n  says:\n  - a\n`],
  [
    `user:\ngoal: |\n  Hi.\n\n  Bye.\n${SAYS}`,
    '"goal" belongs under "user".',
    `user:\n  goal: |\n    Hi.\n\n    Bye.\n${SAYS}`,
  ],
  [
    `${USER}  persona: hard\n${SAYS}`,
    '"persona" belongs beside "user", not under it.',
    `${USER}${SAYS}persona: hard\n`,
  ],
  [
    `${USER}  never: [get_order]\n${SAYS}`,
    '"never" belongs under "expect".',
    `${USER}expect: { says: [a], never: [get_order] }\n`,
  ],
  [
    `${USER}expect:\n  call: [get_order]\n`,
    'Unknown key "call". Did you mean "calls"?',
    `${USER}expect:\n  calls: [get_order]\n`,
  ],
  [
    'prompt: prompt.md\ntimeout: 5\n',
    '"timeout" belongs under "limits".',
    'prompt: prompt.md\nlimits:\n  timeout: 5\n',
    'rehearse.yaml',
  ],
])(
  '%j is told its place, and its fix leaves no error',
  async (text, words, mended, file = 'a.task.yaml') => {
    const { dir, message, fix } = await findingOn(text, file);
    expect([message, withFix(text, fix)]).toEqual([words, mended]);
    write(dir, { [file]: Buffer.from(mended) });
    const left = (await findingsIn(dir)).filter(
      (one) => one.file === file && one.severity === 'error',
    );
    expect(left).toEqual([]);
  },
);

test.each([
  [`${USER}  knows: a\nknows: b\n${SAYS}`, '"knows" belongs under "user".'],
  [`user: { goal: Hi. }\nknows: a, b\n${SAYS}`, '"knows" belongs under "user".'],
  [`${USER}transfer: maybe\n${SAYS}`, '"transfer" belongs under "expect".'],
  [
    `${USER}expect:\n  calls: [get_order]\n  compare_args: [a]\n`,
    '"compare_args" belongs in an entry of "expect.actions"',
  ],
  [`tasks:\n  - id: a\n    ${SAYS}user: { goal: Hi. }\n`, '"user" belongs in an entry of "tasks".'],
  [`${USER}usr: {}\n${SAYS}`, 'Did you mean "user"?'],
  [
    'prompt: prompt.md\ntemperature: 1\n',
    '"temperature" belongs under "models.agent", ',
    'rehearse.yaml',
  ],
  ['tools: {}\neffect: read\n', '"effect" belongs under "tools.NAME" or ', 'shop.domain.yaml'],
])('%j has no fix that would be sure to help', async (text, words, file?) => {
  const { message, fix } = await findingOn(text, file);
  expect([message, fix]).toEqual([expect.stringContaining(words), undefined]);
});
