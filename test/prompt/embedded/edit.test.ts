import { expect, test } from 'vitest';
import { ignoreEdit, locatorIn, sourceEdits, withSplice } from '../../../src/prompt/embedded/part';
import { rewritten } from '../../../src/prompt/embedded/read';
import { applied, filled, read, spanOf, textAt } from './check';

const dedented = (body) => `from textwrap import dedent\nP = dedent("""\n    ${body}\n""").strip()`;

test.each([
  [
    'a.py',
    'P = ("Never ask "\n  "first. Go.")',
    'Never ask first.',
    'Confirm it.',
    'P = ("Confirm it. Go.")',
  ],
  ['a.py', 'P = (\n  "a\\n"\n  "b\\n"\n  "c"\n)', 'b\n', '', 'P = (\n  "a\\n"\n  "c"\n)'],
  ['a.py', 'P = ("a b "\n  f"c {x}")', 'b c', '{d}', 'P = ("a {d}" f" {x}")'],
  [
    'a.py',
    dedented('Be kind.'),
    'kind.',
    'kind.\n\nSay "no".',
    dedented('Be kind.\n\n    Say "no".'),
  ],
  ['a.py', dedented('a\n    b\n    c'), 'b\n', '', dedented('a\n    c')],
  [
    'a.py',
    'P = f"Greet {u[\'n\']} now"',
    'Greet {{u.n}} now',
    '{a} {{u.n}}!',
    'P = f"{{a}} {u[\'n\']}!"',
  ],
  ['a.py', 'P = "Hi {n}".format(n=n)', 'Hi', '{}', 'P = "{{}} {n}".format(n=n)'],
  ['a.py', 'N = 50\nP = f"Up to {N}."', '50', '60', 'N = 50\nP = f"Up to 60."'],
  [
    'a.py',
    'A = "Ask the rider first."\nP = A + "!"',
    'rider',
    'user',
    'A = "Ask the user first."\nP = A + "!"',
  ],
  ['a.js', 'const P = `a`', 'a', '`${b}`\nc', 'const P = `\\`\\${b}\\`\nc`'],
  [
    'a.js',
    "const P = ['a b', 'c d'].join('\\n')",
    'b\nc',
    "it's",
    "const P = ['a it\\'s d'].join('\\n')",
  ],
  ['a.yaml', 'P: |\n  a\n  b\nz: 1', 'b', 'b\n\nc', 'P: |\n  a\n  b\n\n  c\nz: 1'],
  ['a.yaml', 'P: >\n  a b\n  c\n', 'b', 'd', 'P: >\n  a d\n  c\n'],
  ['a.yaml', 'P: Be kind. # why', 'kind', 'this: kind', 'P: "Be this: kind." # why'],
  ['a.yaml', 'P: Be kind.\nz: 1', '.', '.\n\nAsk.', 'P: |-\n  Be kind.\n\n  Ask.\nz: 1'],
  ['a.py', 'P = "a " + x', '{{x}}', '{{x}}\nb', 'P = "a " + x + "\\nb"'],
  ['a.json', '{"P": "a"}', 'a', '"\n', '{"P": "\\"\\n"}'],
])('one edit in %s: %s', (file, source, old, text, expected) => {
  const e = read(file, source);
  const edits = sourceEdits(e, spanOf(e, old), text);
  expect(edits).toHaveLength(1);
  expect(applied(source, edits)).toBe(expected);
});

test.each([
  ['a raw string cannot hold its quote', 'P = r"a"', 'a', '"'],
  ['strip would take the new space', 'P = "a".strip()', 'a', 'a '],
  ['the next field would get its value', 'P = "a {} b {}".format(x, y)', 'a {{x}} b', ''],
])('no edit where %s', (_, source, old, text) => {
  const e = read('a.py', source);
  expect(sourceEdits(e, spanOf(e, old), text)).toBeUndefined();
});

test('a splice keeps the places of the other words, and the holes', () => {
  const source = 'P = f"""One.\nTwo {x}.\nThree."""';
  const before = read('a.py', source);
  const e = withSplice(before, spanOf(before, 'One.'), 'Hello\nthere {{x}}.');
  const at = (words) => textAt(source, locatorIn(e)(spanOf(e, words).start, spanOf(e, words).end));
  expect([at('there'), at('Three')]).toEqual(['One.', 'Three']);
  expect(filled(e, { x: '1' })).toBe('Hello\nthere 1.\nTwo 1.\nThree.');
});

test('a rewrite leaves constants and holes that did not change', () => {
  const source = 'SHOP = "Acme"\nP = f"Work for {SHOP}. " + who + " may cancel."';
  const text = 'Speak for Acme. {{who}} may ask.';
  expect(rewritten(source, read('a.py', source), text)).toBe(
    source.replace('Work', 'Speak').replace('cancel', 'ask'),
  );
});

test.each([
  ['a.py', 'class C:\n  P = "a"', 'class C:\n  # rehearse-ignore one two\n  P = "a"'],
  [
    'a.ts',
    'const P = f({\n\tsystem: "a" })',
    'const P = f({\n\t// rehearse-ignore one two\n\tsystem: "a" })',
  ],
  ['a.yaml', 'P: a', '# rehearse-ignore one two\nP: a'],
])('rules are ignored by a comment in %s', (file, source, expected) => {
  const ignoring = (text, rule) => applied(text, [ignoreEdit(read(file, text), rule)]);
  expect(ignoring(ignoring(source, 'one'), 'two')).toBe(expected);
  expect(read(file, expected).part.ignored).toEqual(['one', 'two']);
});

test.each([
  ['a.json', '{"P": "a"}'],
  ['a.py', 'P = f(note="""\n""", system="a")'],
])('no comment can go into %s: %s', (file, source) => {
  expect(ignoreEdit(read(file, source), 'one')).toBeUndefined();
});
