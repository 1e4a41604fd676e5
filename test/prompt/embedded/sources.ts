// Random programs and documents that define `P`, and random edits of it.
import fc from 'fast-check';
import { stringify } from 'yaml';

const of = (...all) => fc.constantFrom(...all);
const row = (part, maxLength = 7) => fc.array(part, { maxLength }).map((all) => all.join(''));
const WORDS = ['Ask', 'first.', ' ', ' ', 'né', '😀', 'be brief and kind ', '#', ': ', '- ', '7'];
const LINES = ['\n', '\n    ', '\n    ', '\n\n    ', '\n      ', '\n  \n', '\\\n'];
const ESCAPES = ['\\n', '\\t', '\\\\', '\\"', "\\'", '\\x41', '\\u00e9', '\\d'];

const python = (braces) =>
  fc
    .tuple(of('', '', 'f', 'f', 'r', 'rf', 'U'), of('"', "'", '"""', '"""', "'''"))
    .chain(([prefix, quote]) => {
      const fields = ['{{', '}}', '{x}', '{y}', '{N}'];
      const parts = [
        ...WORDS,
        ...(prefix.includes('r') ? ['\\d', '\\n'] : [...ESCAPES, '\\101 ', '\\U0001F600']),
        ...(quote.length === 3 ? [...LINES, `${quote[0]} `] : []),
        ...(prefix.includes('f') ? ['{x}', '{y}', '{N}', '{C}', '{{{{', '}}}}'] : []),
        ...(prefix.includes('f') ? [] : braces ? fields : ['{', '}', '{x}']),
        quote[0] === '"' ? "'" : '"',
      ];
      return row(of(...parts), 10).map((text) => prefix + quote + text + quote);
    });

const pythonTree = fc.letrec((tie) => ({
  any: fc.oneof(
    { maxDepth: 3 },
    python(false),
    fc.array(python(false), { minLength: 2, maxLength: 3 }).map((all) => `(${all.join('\n  ')})`),
    fc.tuple(tie('any'), of('x', 'C', 'S', '"-"'), tie('any')).map((all) => all.join(' + ')),
    fc.tuple(of('dedent', 'dedent', 'inspect.cleandoc'), tie('any')).map(([f, a]) => `${f}(${a})`),
    fc
      .tuple(tie('any'), of('strip()', 'lstrip()', 'rstrip("\\n.")'))
      .map(([a, f]) => `(${a}).${f}`),
    fc
      .tuple(of('"\\n\\n"', '""'), tie('any'), tie('any'))
      .map(([s, ...all]) => `${s}.join([${all}])`),
    fc.tuple(of('', 'dedent'), python(true)).map(([f, a]) => `${f}(${a}).format(x=x, y=y, N=N)`),
  ),
})).any;

const javascript = of('"', "'", '`', '`').chain((quote) => {
  const slots = ['${x}', '${y}', '${N}', '${C}', '\\`', '\\${', '$ '];
  const parts = [
    ...WORDS,
    ...ESCAPES,
    '\\u{1F600}',
    '{',
    '}',
    ...(quote === '`' ? [...LINES, ...slots] : ['$']),
  ];
  return row(of(...parts), 10).map((text) => quote + text + quote);
});

export const template = javascript.filter((text) => text.startsWith('`'));

const javascriptTree = fc.letrec((tie) => ({
  any: fc.oneof(
    { maxDepth: 3 },
    javascript,
    template.map((text) => `String.raw${text}`),
    fc.tuple(tie('any'), fc.oneof(tie('any'), of('x', 'S'))).map((all) => all.join(' +\n  ')),
    fc.tuple(tie('any'), of('x', 'C', 'S', 'N'), tie('any')).map((all) => all.join(' + ')),
    fc.tuple(tie('any'), of('trim', 'trimStart', 'trimEnd')).map(([a, f]) => `(${a}).${f}()`),
    fc.tuple(of('"\\n"', ''), tie('any'), tie('any')).map(([s, ...all]) => `[${all}].join(${s})`),
  ),
})).any;

const prose = row(of(...WORDS, ...WORDS, '\n', '\n\n', '\n  ', '"', "'", '\\', '\t'), 16);
const STYLES = ['PLAIN', 'QUOTE_DOUBLE', 'QUOTE_SINGLE', 'BLOCK_FOLDED', 'BLOCK_LITERAL'];

export const SOURCES = {
  'a.py': fc
    .tuple(pythonTree, fc.option(pythonTree, { freq: 2 }))
    .map(
      ([first, more]) =>
        `import inspect\nfrom textwrap import dedent\nN = 1_0\nS = "Acme"\nC = "One rule\\n  of the house. "\nP = ${first}\n${more ? `P += ${more}\n` : ''}`,
    ),
  'a.js': fc
    .tuple(javascriptTree, fc.option(javascriptTree, { freq: 2 }))
    .map(
      ([first, more]) =>
        `const N = 1.50, S = 'Acme';\nconst C = 'One rule\\n  of the house. ';\nlet P = ${first};\n${more ? `P += ${more};\n` : ''}`,
    ),
  'a.yaml': fc
    .tuple(prose, of(...STYLES), of('any', 'any', 'flow'))
    .map(([P, defaultStringType, collectionStyle]) =>
      stringify(
        { a: { P, z: 1 } },
        {
          defaultStringType,
          collectionStyle,
          defaultKeyType: 'PLAIN',
          lineWidth: 30,
          minContentWidth: 10,
        },
      ),
    ),
  'a.json': prose.map((P) => JSON.stringify({ a: { P } }, null, '\t')),
};

const value = of('Ann', 'Ann', 'two\n  lines\n', '', ' padded ', '{b}', 'a\\nb');
export const values = fc.record({ x: value, y: value });

const HOSTILE = [
  '"',
  "'",
  '"""',
  "'''",
  '\\',
  '`',
  '${',
  '$',
  '{',
  '}',
  '\n',
  '\n\n',
  '\r',
  '\0',
  '\t',
  '\u2028',
];
export const splices = fc.record({
  at: fc.nat(1000),
  length: of(0, 0, 1, 3, 10, 40),
  text: row(of(...WORDS, ...HOSTILE), 4),
});
