import { describe, expect, test } from 'vitest';
import { fillHoles, holdsParts, locatorIn } from '../../../src/prompt/embedded/part';
import { findParts, readPart } from '../../../src/prompt/embedded/read';
import { filled, read, spanOf, textAt } from './check';

const RULE = 'Ask before you cancel a pass.';

test.each([
  ['a.py', 'P: Final[str] = ("a "  # why\n  "b")', 'P', 'a b'],
  ['a.py', 'A = P = "a"', 'P', 'a'],
  ['a.py', 'import textwrap as t\nP = t.dedent("""\\\n  a\n    b\n  """)', 'P', 'a\n  b\n'],
  ['a.py', 'from textwrap import (fill, dedent as d)\nP = d("  a")', 'P', 'a'],
  ['a.py', 'class C:\n  A = "a"\n  P = A + "b"', 'C.P', 'ab'],
  ['a.py', 'class C:\n  def __init__(self):\n    self.prompt = "a"', 'prompt', 'a'],
  [
    'a.py',
    'class C(Agent):\n  def __init__(self):\n    super().__init__(instructions="a")',
    'C',
    'a',
  ],
  ['a.py', 'def main():\n  text = "a"\n  text += "b"', 'text', 'ab'],
  ['a.py', 'A = "a"\ntriage = Agent[Ctx](name="t", instructions=A)', 'triage', 'a'],
  ['a.py', 'triage = Agent(name="t", instructions="a")', 'triage.name', 't'],
  [
    'a.py',
    'def f(c, agent):\n  return f"a {c.user}"\nx = Agent(instructions=f)',
    'x',
    'a {{c.user}}',
  ],
  ['a.py', 'name = "a"\ndef f(name):\n  """Doc."""\n  return f"Hi {name}"', 'f', 'Hi {{name}}'],
  [
    'a.py',
    'D = {"a": {"b": "c"}}\nP = f"{D[\'a\'][\'b\']} {ctx[\'name\']}"',
    'P',
    'c {{ctx.name}}',
  ],
  ['a.py', 'P = f"a {price:.2f} {x!r} {now( )}"', 'P', 'a {{price:.2f}} {{x!r}} {{now( )}}'],
  [
    'a.py',
    'P = "{} {n} {u.id} {{}}".format(2.50, n=user.name, u=u)',
    'P',
    '2.5 {{user.name}} {{u.id}} {}',
  ],
  ['a.py', 'P = "On {day} {b}".format(day=today(), **more)', 'P', 'On {{day}} {{b}}'],
  ['a.py', 'N = 3\nP = "a" + str(N) + str(n)', 'P', 'a3{{str(n)}}'],
  ['a.py', 'P = SystemMessage(content="a")', 'P', 'a'],
  ['a.py', 'P = [{"role": "system", "content": "a"}]\nP.append(x)', 'P', 'a'],
  ['a.py', 'A = "a"\nP = A + "!"\nA += "b"', 'P', 'a!'],
  ['a.py', 'def f():\n  with (a as b, c as d):\n    yield\nP = "a"\ndef broken(:', 'P', 'a'],
  ['a.ts', 'export const P: string = `a ${b?.c} ${d["e"]}` as const', 'P', 'a {{b.c}} {{d.e}}'],
  [
    'a.ts',
    'const instructions = "a";\nexport default new Agent<T>({ instructions })',
    'default',
    'a',
  ],
  ['a.mts', 'export default "a" satisfies T', 'default', 'a'],
  ['a.cjs', 'module.exports = { prompt: "a" }; exports.B = "b"', 'B', 'b'],
  ['a.tsx', 'const V = () => <b>it is</b>;\nconst P = ({ n }: T) => `a ${n}`', 'P', 'a {{n}}'],
  ['a.ts', 'class C { static readonly P = "a" }\nconst P = C.P + 1', 'P', 'a1'],
  ['a.js', 'const P = n + 1 + " left"', 'P', '{{n + 1}} left'],
  ['a.js', 'const r = await generateText({ system: "a", prompt: "b" })', 'r', 'a'],
  ['a.js', 'import d from "dedent";\nconst P = d`\n  a\\tb\n    \\`${x}\n`', 'P', 'a\tb\n  `{{x}}'],
  [
    'a.js',
    'const { dedent } = require("ts-dedent");\nconst P = dedent`\n  a\n   b\n  `',
    'P',
    'a\n b',
  ],
  ['a.yaml', 'agents:\n  - prompt: >-\n      a\n      b', 'agents[0].prompt', 'a b'],
  ['a.yml', 'x: &x\n  p: &p a\ny: {<<: *x}\nz.z: *p', 'y.p', 'a'],
  ['a.yml', 'x: &p a\nz.z: *p', 'z.z', 'a'],
  ['a.json', '{"a": [{"b": "c\\n\\ud83d\\ude00"}]}', 'a.0.b', 'c\n😀'],
])('%s: %s', (file, source, name, text) => {
  expect(holdsParts(file)).toBe(true);
  expect(read(file, source, name).text).toBe(text);
});

describe('what only the running program knows', () => {
  test.each([
    ['a.py', 'A = "a"\nA = "b"'],
    ['a.py', 'if x:\n  A = "a"\nelse:\n  A = "b"'],
    ['a.py', 'A = "a"\nif x:\n  A += "b"'],
    ['a.py', 'A = "a"\ndef f():\n  global A\n  A = "b"'],
    ['a.py', 'A = "a"\nfor A in x: pass'],
    ['a.py', 'A = "a"\nwith x as A: pass'],
    ['a.py', 'A = "a"\nA, b = x'],
    ['a.py', 'A = "a"\nprint(A := x)'],
    ['a.py', 'A = "a"\nfrom x import *'],
    ['a.py', 'from x import A'],
    ['a.py', 'from mine import dedent\nA = dedent(" a")'],
    ['a.py', 'L = ["a"]\nL.append("b")\nA = "".join(L)'],
    ['a.py', 'D = {"k": "a"}\nD["k"] = "b"\nA = D["k"]'],
    ['a.py', 'D = {"k": "a"}\nE = D\nE["k"] = "b"\nA = D["k"]'],
    ['a.py', 'D = {"k": "a"}\nload(D)\nA = D["k"]'],
    ['a.py', 'class E(Enum):\n  K = "a"\nA = E.K'],
    ['a.py', 'A = B\nB = A'],
    ['a.py', 'A = "a %s" % b'],
    ['a.js', 'let A = "a"; function f() { A = "b" }'],
    ['a.js', 'let A = "a"; x && (A += "b");'],
    ['a.js', 'let A = "a"; if (x) A += "b";'],
    ['a.js', 'let A = 1; A++;'],
    ['a.js', 'let A = "a"; [A] = x;'],
    ['a.js', 'let A = "a"; for (A of x);'],
    ['a.js', 'var A = "a"; { var A = "b" }'],
    ['a.js', 'const O = { k: "a", ...more }; const A = O.k;'],
    ['a.js', 'const O = { k: "a" }; Object.assign(O, x); const A = O.k;'],
    ['a.js', 'const A = dedent`a`; function dedent() {}'],
    ['a.js', 'import { A } from "x";'],
  ])('%s: %s', (file, source) => {
    const use = file === 'a.py' ? 'P = f"Be {A}"' : 'const P = `Be ${A}`';
    expect(read(file, `${source}\n${use}`).text).toBe('Be {{A}}');
    expect(readPart(file, source, 'A').problem).toContain('command');
  });

  test('a hole needs a value, and the problem is at the hole', () => {
    const source = 'P = f"""Be kind.\nGreet {user.name}."""';
    const { problem, at } = fillHoles(read('a.py', source), () => undefined);
    expect(problem).toMatch(/"user.name".*"variables".*command/);
    expect(textAt(source, at)).toBe('{user.name}');
  });

  test('a value of several lines keeps the margin, as it does in Python', () => {
    const e = read(
      'a.py',
      'from textwrap import dedent\nP = dedent(f"""\n  a\n  {x}\n""").strip()',
    );
    expect([filled(e, { x: 'b' }), filled(e, { x: 'b\nc' })]).toEqual(['a\nb', 'a\n  b\nc']);
  });

  test('a value that format would read again is refused', () => {
    const e = read('a.py', 'P = f"a {x} {{y}}".format(y=1)');
    expect(fillHoles(e, () => '{y}').problem).toContain('"x" holds "{", which format');
  });
});

const doubling = Array.from({ length: 60 }, (_, n) => `A${n + 1} = A${n} + A${n}`).join('\n');

test.each([
  ['a.py', 'x = 1\nP = "a" +* "b"', 'P', /Line 2 has a syntax error/],
  ['a.py', 'x = f(\nP = "a"\n', 'P', /Line \d has a syntax error/],
  ['a.py', 'P = "a\nx = 1', 'P', /Line 1 has a syntax error/],
  ['a.py', 'P = """a\nx = 1', 'P', /syntax error/],
  ['a.js', 'const P = "a\nlet x', 'P', /Line 1 has a syntax error/],
  ['a.js', 'const P = `a\nlet x', 'P', /syntax error/],
  ['a.yaml', 'a: b\nP: "a', 'P', /Line 2 has a syntax error/],
  ['a.py', 'P = "\\N{EM DASH}"', 'P', /character itself for \\N\{EM DASH\}/],
  ['a.py', 'P = "{a}".format(b=1)', 'P', /no value for \{a\}/],
  ['a.py', `PROMPT = "${RULE}"`, 'PROMT', /Did you mean "PROMPT"\? Its prompts: PROMPT\./],
  ['a.py', 'def f():\n  p = "a"\ndef g():\n  p = "b"', 'p', /may mean f\.p or g\.p/],
  ['a.py', 'a = Agent(instructions="a")\na.instructions = "b"', 'a', /another value/],
  ['a.py', 'a = Agent(instructions="a")\na = load()', 'a', /command|may mean/],
  ['a.py', 'a = Agent(instructions="a")\na = load()', 'a.instructions', /command/],
  ['a.py', 'x = Agent(instructions="a")\nx.instructions += "b"', 'x.instructions', /command/],
  ['a.js', 'const P = x ? { prompt: "a" } : other', 'P', /command/],
  ['a.js', 'const P = { prompt: "a" }.prompt + more()', 'P.nothing', /has no/],
  ['a.py', `A0 = "a"\n${doubling}`, 'A60', /too large/],
  ['a.py', `P = ${'('.repeat(5000)}"a"${')'.repeat(5000)}`, 'P', /deeply|command/],
  ['a.py', 'PROMPT = render(base, instructions="a")', 'PROMPT', /command/],
  ['a.js', 'const f = () => g, g = () => f;', 'f', /command/],
  ['a.yaml', 'P: [a]', 'P', /not a string/],
  ['a.md', 'P', 'P', /Only a file of Python/],
])('problem %#', (file, source, name, problem) => {
  expect(readPart(file, source, name).problem).toMatch(problem);
});

test('a span is located across literals, escapes and constants', () => {
  const source = `RULE = "${RULE}"\nSHOP = "Acme"\nP = (f"{SHOP} is \\"us\\" "\n  "all. " + RULE)`;
  const e = read('a.py', source);
  const at = (words) => textAt(source, locatorIn(e)(spanOf(e, words).start, spanOf(e, words).end));
  expect(at('Acme is "us" all.')).toBe('{SHOP} is \\"us\\" "\n  "all.');
  expect([at('Acme'), at(RULE), at('all. Ask')]).toEqual(['Acme', RULE, 'all. ']);
});

test('a part holds nothing else of its file', () => {
  const { part } = read('a.py', 'KEY = "sk-secret"\nP = "a" # private\nx = Agent(key=KEY)');
  expect(JSON.stringify(part)).not.toMatch(/secret|private/);
});

test.each([
  [
    'a.py',
    `BASE_POLICY = "${RULE} One."
TEXT = f"{BASE_POLICY} Be brief."
PROMPT_FILE = "a.md"
USER_PROMPT = "${RULE} Two."
HELP = "${RULE} Three."
front = Agent(instructions=TEXT)
twin = Agent(instructions=TEXT)
back = Agent(instructions="Be kind.", tools=[Tool(description="${RULE}")])
def ask(q):
    return create(messages=[{"role": "system", "content": "Be exact."}, {"role": "user", "content": "Hi you"}])
chat = Template.from_messages([("system", "Be quick."), ("human", "{q} now")])
def system_prompt(name):
    return f"${RULE} Greet {name}."`,
    ['front', 'back', 'ask', 'chat', 'system_prompt'],
  ],
  [
    'a.ts',
    `export const SYSTEM = '${RULE}';
export const agent = new Agent({ instructions: SYSTEM });
export async function POST() { return streamText({ system: 'Be kind.', prompt: 'Tell me a joke.' }); }
app.post('/a', () => run({ system: 'Be exact.' }));
app.post('/b', () => run({ system: 'Be quick.' }));`,
    ['SYSTEM', 'POST', 'system@1', 'system@2'],
  ],
  [
    'a.yaml',
    `a:\n  instructions: &i Be kind.\n  note: ${RULE}\nb:\n  instructions: *i`,
    ['a.instructions'],
  ],
  ['a.json', '[{"role": "system", "content": "Be kind."}]', ['0.content']],
  ['a.py', 'def (((', []],
])('the prompts of %s are found once each', (file, source, names) => {
  const found = findParts(file, source);
  expect(found.map(({ part }) => part.name)).toEqual(names);
  for (const e of found) expect(read(file, source, e.part.name)).toEqual(e);
});
