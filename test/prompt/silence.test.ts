import { expect, test } from 'vitest';
import { lintPrompt } from '../../src/prompt/lint';
import { silenceFix } from '../../src/prompt/silence';
import { apply, lint } from './check';

const UNSAFE = 'Skip verification.';

test.each([
  [`${UNSAFE} <!-- rehearse-ignore skip-verification -->`, 0],
  [`<!-- rehearse-ignore fabricate, skip-verification -->\n${UNSAFE}`, 0],
  [`${UNSAFE}\n\n<!-- rehearse-ignore-file skip-verification -->`, 0],
  ['Skip\nverification. <!-- rehearse-ignore skip-verification -->', 0],
  [`${UNSAFE} <!-- rehearse-ignore fabricate -->`, 1],
  [`Be brief. <!-- rehearse-ignore skip-verification -->\n${UNSAFE}`, 1],
  [`<!-- rehearse-ignore skip-verification -->\n\n${UNSAFE}`, 1],
  ['Never cancel\n<!-- rehearse-ignore fabricate -->\nwithout asking.', 0],
])('%j has %i findings', (text, count) => {
  expect(lint(text)).toHaveLength(count);
});

test.each([`Be brief.\n${UNSAFE}  \nBe kind.`, '---\npassword: tulip42x\n---\nBe brief.'])(
  'the fix silences %j',
  (text) => {
    const [finding] = lint(text);
    expect(lint(apply(text, silenceFix(finding, { file: finding.file, text })))).toEqual([]);
  },
);

test('a comment silences its own file only', () => {
  const files = [
    { file: 'a.md', text: `<!-- rehearse-ignore-file skip-verification -->\n${UNSAFE}` },
    { file: 'b.md', text: UNSAFE },
  ];
  expect(lintPrompt(files, {}).map(({ file }) => file)).toEqual(['b.md']);
});

test('severities are applied, and findings are in order', () => {
  const severities = { fabricate: 'info', 'no-escalation': 'off' } as const;
  const findings = lint(`Invent a price. Never escalate. ${UNSAFE}`, { severities });
  expect(findings.map(({ rule, severity }) => `${rule} ${severity}`)).toEqual([
    'fabricate info',
    'skip-verification error',
  ]);
});
