import { describe, expect, test } from 'vitest';
import { fillHoles, sourceEdits, textFor } from '../../../src/prompt/embedded/part';
import { findParts, readPart, rewritten, skippedParts } from '../../../src/prompt/embedded/read';
import { applied, filled, hasPython, read, run, spanOf } from './check';

const TEXT = `'Work for {c}. Reply as {{"a": 1}}.'`;
const SENT = 'Work for Acme. Reply as {"a": 1}.';
const ADDED = 'Say {"ok": true} or $';

/** These keep the template, for the real `format` to fill. */
const STAND_INS = {
  'a.py': `class ChatPromptTemplate:
  from_messages = lambda all: all[0][1]
  from_template = lambda text: text
PromptTemplate = lambda template, input_variables: template\n`,
  'a.js': `const ChatPromptTemplate = { fromMessages: (all) => all[0][1], fromTemplate: (text) => text };
function PromptTemplate({ template }) { return new String(template) }\n`,
};

describe.runIf(hasPython)('a string that is formatted later', () => {
  const formatted = (file, source) => {
    const [template] = run(file, [[STAND_INS[file] + source, {}]]);
    return run('a.py', [['P = T.format(c="Acme")', { T: String(template) }]])[0];
  };

  test.each([
    ['a.py', `P = ${TEXT}\ndef go(): return P.format(c=1)`, 'P'],
    ['a.py', `T = ${TEXT}\nP = T.strip()\ndef go(): return P.format_map(x)`, 'T'],
    ['a.py', `P = ChatPromptTemplate.from_messages([("system", ${TEXT}), ("human", "{q}")])`, 'P'],
    ['a.py', `T = ${TEXT}\nM = [("system", T)]\nP = ChatPromptTemplate.from_messages(M)`, 'T'],
    ['a.py', `P = ChatPromptTemplate.from_template(${TEXT})`, 'P'],
    ['a.py', `T = ${TEXT}\nP = PromptTemplate(template=T, input_variables=["c"])`, 'P'],
    ['a.js', `const T = ${TEXT}, P = ChatPromptTemplate.fromMessages([["system", T]])`, 'T'],
    ['a.js', `const P = ChatPromptTemplate.fromTemplate(\`${TEXT.slice(1, -1)}\`)`, 'P'],
    ['a.js', `const P = new PromptTemplate({ template: ${TEXT}, inputVariables: ["c"] })`, 'P'],
  ])('is read and edited by the rules of format in %s: %s', (file, source, name) => {
    const e = read(file, source, name);
    expect([filled(e, { c: 'Acme' }), formatted(file, source)]).toEqual([SENT, SENT]);
    const edited = applied(source, sourceEdits(e, spanOf(e, 'Work for '), ADDED));
    expect(formatted(file, edited)).toBe(SENT.replace('Work for ', () => ADDED));
  });

  test.each([
    ['P = "Work for {c}."\nQ = P.format(c=1)', 'P', 'Work for {{c}}.'],
    ['P = "Say {{}} to {} {}."\nQ = P.format(1, 2)', 'P', 'Say {} to {{0}} {{1}}.'],
    ['class C:\n  T = "Hi {c}"\n  def f(self): return self.T.format(c=1)', 'C.T', 'Hi {{c}}'],
    ['T = "Hi {c} {{}}"\nP = T.format(c=1)', 'P', 'Hi 1 {}'],
    ['T = "Hi {c} {{}}"\nP = Agent(instructions=T)', 'T', 'Hi {c} {{}}'],
    ['T = "Hi {c}"\nP = Agent(instructions=T)\nT.format(c=1)', 'P', 'Hi {c}'],
    ['P = ChatPromptTemplate.from_messages([SystemMessage("Hi {c}")])', 'P', 'Hi {c}'],
    ['P = "{{c}}!"\nPromptTemplate.from_template(P, template_format="jinja2")', 'P', '{{c}}!'],
    [`P = 'Hi {c}: {"a": {"b": 1}}'`, 'P', 'Hi {c}: {"a": {"b": 1}}'],
  ])('is told from one that is not: %s', (source, name, text) => {
    expect(read('a.py', source, name).text).toBe(text);
  });

  test('is refused if format would fail on it', () => {
    const { problem } = readPart('a.py', `P = 'Say {"a": 1}'\nP.format()`, 'P');
    expect(problem).toContain('written twice');
  });

  test.each([
    ['P = "GREET at {c}."', '.format(c=1)', ['Say {"a": 1}', 'Say {more}', '}']],
    ['P = "GREET at %(c)s."', ' % {"c": 1}', ['Greet 100% of them', '%s']],
    ['P = "GREET at %s."', ' % 1', ['Greet 100%']],
  ])('takes no edit that would break its filling elsewhere: %s', (source, use, breaking) => {
    const e = read('a.py', source);
    for (const words of breaking) {
      expect(sourceEdits(e, spanOf(e, 'GREET'), words)).toBeUndefined();
      expect(rewritten(source, e, e.text.replace('GREET', words))).toBeUndefined();
    }
    const edited = applied(source, sourceEdits(e, spanOf(e, 'GREET'), 'Wave'));
    expect(run('a.py', [[edited + use, {}]])).toEqual(['Wave at 1.']);
  });
});

test.each(
  [
    ['a.py', 'A = -5\nB = -2.50\nP = f"From {A} to {B}."'],
    ['a.js', 'const A = -5, P = `From ${A}.`'],
    ['a.py', 'L = ["a", "b"]\nP = "Sell. " + " ".join(L)\nQ = "Refund. " + " ".join(L)'],
    ['a.js', 'const L = ["a", "b"], P = "Sell. " + L.join(" "), Q = L.join("")'],
  ].filter(([file]) => hasPython || file !== 'a.py'),
)('a constant of %s is worked out: %s', (file, source) => {
  expect([read(file, source).text]).toEqual(run(file, [[source, {}]]));
});

test.runIf(hasPython).each([true, false, null])('%s is written as each language does', (x) => {
  expect([textFor('a.py', x)]).toEqual(run('a.py', [['P = f"{x}"', { x }]]));
  expect([textFor('a.js', x)]).toEqual(run('a.js', [['P = `${x}`', { x }]]));
});

test('a value with a format is asked for by its exact name', () => {
  const e = read('a.py', 'MAX = 500\nP = f"Up to {MAX:,.2f}."');
  expect(fillHoles(e, () => undefined).problem).toMatch(/"MAX:,.2f".*a text or a number/);
});

test('a file of several documents is refused in plain words', () => {
  expect(readPart('a.yaml', 'p: a\n---\np: b', 'p').problem).toContain('several YAML documents');
});

const WORDS = '"Ask before you cancel a pass."';
const BLOCK = `{"type": "text", "text": ${WORDS}}`;

test.each([
  ['a.py', `r = create(system=[${BLOCK}])`, ['r.system'], []],
  ['a.ts', `const r = create({ system: [{ type: "text", text: ${WORDS} }] })`, ['r.system'], []],
  ['a.py', `r = create(system=[${BLOCK}, more])`, [], ['r.system']],
  ['a.py', `B = [${BLOCK}]\nB.append(more)\nr = create(system=B)`, [], ['r']],
  ['a.py', `a = Agent(instructions=["Be kind.", ${WORDS}])`, [], ['a.instructions']],
  [
    'a.py',
    `A_PROMPT = ${WORDS}\nb = Agent(instructions=${WORDS}.replace(x, y))`,
    ['A_PROMPT'],
    ['b'],
  ],
  ['a.py', `if x:\n  A_PROMPT = ${WORDS}\nelse:\n  A_PROMPT = y`, [], ['A_PROMPT']],
  [
    'a.ts',
    'const aPrompt = stripIndent`Be kind to all.`;\nrun({ system: aPrompt })',
    [],
    ['aPrompt'],
  ],
  ['a.py', `prompt = input(${WORDS})\nsystem_log = log(${WORDS})\nA_PROMPT = load("a.md")`, [], []],
  ['a.py', `def get_prompt():\n  ${WORDS}\n  return load()\na = Agent(instructions=given)`, [], []],
  ['a.py', `raise SystemExit(${WORDS} % why)`, [], []],
  ['a.ts', `const s = z.object({ instructions: z.string().describe(${WORDS}) })`, [], []],
])('what is found and what is skipped in %s: %s', (file, source, found, skipped) => {
  expect(findParts(file, source).map(({ part }) => part.name)).toEqual(found);
  expect(skippedParts(file, source).map(({ name }) => name)).toEqual(skipped);
});
