import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { includedBy, render } from '../../../src/prompt/template';
import { sampleFileOf, usesJinja } from '../../../src/prompt/template/prompty';
import { isTemplate, tagsIn } from '../../../src/prompt/template/tags';
import { INCLUDED, PROMPTY_1, PROMPTY_2, REFUSED, TEMPLATES, VALUES } from './corpus';
import { answers, ask } from './oracle';
import { printed, template } from './random';
import recorded from './recorded.json';

const jinja = (text) => render('a.j2', text, VALUES, INCLUDED);
const prompty = (text) => render('a.prompty', text, VALUES);

describe('a Jinja template', () => {
  const cases = TEMPLATES.map((text, at) => [text, recorded.jinja[at]]);

  test.each(cases.slice(0, -REFUSED.length))('gives what Jinja gives for %j', (text, expected) => {
    expect(jinja(text)).toMatchObject({ text: expected });
  });

  test.each(REFUSED)('is refused for %j', (text) => {
    expect(jinja(text)).toHaveProperty('problem');
  });

  test('lists each name that it prints with no value, and none that it only tests', () => {
    const text =
      '{% if a %}{% endif %}{{ b | default(1) }}{{ 1 if c }}\n{% for r in rules %}{{ shop.city | upper }}{% endfor %}\n {{ "Hi " ~ guest }}';
    expect(jinja(text)).toMatchObject({
      unfilled: [
        { name: 'shop.city', at: { line: 2 } },
        { name: 'guest', at: { line: 3, column: 2, endColumn: 21 } },
      ],
    });
  });

  test.each([
    ['a\n{% if vip %}\nb', 2, 'no {% endif %}'],
    ['{% for r in rules %}\n{% endif %}', 2, '{% endfor %} must come first'],
    ['a\n\n{{ name', 3, 'Nothing closes'],
    ['{{ name }}\n{{ name + }}\n{{ name }}', 2, 'not Jinja'],
    ['{% if 0 %}\n{{ name }}\n{% elif user.age %}{% endif %}', 3, '`user.age` has no value'],
    ['{% macro m() %}\n{{ 1 / 0 }}{% endmacro %}\n{{ m() }}', 2, 'zero'],
    ['{% macro m() %}\n{{ 1 }}{% endmacro %}\n{{ m() | wordwrap }}', 3, /`wordwrap`.*command/],
    ['\n{% extends "a" %}', 2, /extends.*command/],
    ['\n{% include "b.j2" %}', 2, 'no b.j2'],
  ])('places the fault of %j', (text, line, problem) => {
    expect(jinja(text)).toMatchObject({ at: { file: 'a.j2', line } });
    expect(jinja(text)).toHaveProperty(
      'problem',
      expect.stringMatching(
        typeof problem === 'string' ? problem.replace(/[{}]/g, '\\$&') : problem,
      ),
    );
  });

  test('names what it includes, and places a fault in the file that has it', () => {
    const text = '{% include "p/b.j2" %}{# {% include "c" %} #}';
    expect(includedBy(text)).toEqual(['p/b.j2']);
    expect(render('x/a.j2', text, {}, { 'p/b.j2': '\n{{ 1 / 0 }}' })).toMatchObject({
      at: { file: 'x/p/b.j2', line: 2 },
    });
  });

  test.each([
    '{% for i in range(999999999999) %}{% endfor %}',
    '{% for i in range(9999) %}{% for j in range(9999) %}{% endfor %}{% endfor %}',
    '{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}',
    '{% include "self" %}',
    '{{ "a" * 999999999 }}',
    '{{ "a" * 3000000 }}',
    `{% set s = "a" %}${'{% set s = s ~ s %}'.repeat(99)}`,
    `{% set s = 1 %}${'{% set s = [s, s] %}'.repeat(99)}{{ s }}`,
    '{{ ("a" * 99999) | replace("a", "a" * 99999) }}',
  ])('stops at a limit for %j', (text) => {
    const result = render('a.j2', text, {}, { self: text });
    expect(result).toHaveProperty('problem', expect.stringMatching(/limit|too deep/));
  });

  test('may have 10,000 tags', () => {
    expect(jinja('{{ 1 }}'.repeat(10_000))).toMatchObject({ text: '1'.repeat(10_000) });
    expect(jinja('{{ 1 }}'.repeat(10_001))).toHaveProperty('problem');
  });

  test('has its tags and comments found, outside raw blocks and strings', () => {
    const text = '{# a #}{{ "{% b %}" }}{% if "%}" %}{% raw %}{% c %}{# d #}{% endraw %}{% e';
    expect(tagsIn(text).map(({ start, end }) => text.slice(start, end))).toEqual([
      '{# a #}',
      '{% if "%}" %}',
      '{% raw %}',
      '{% endraw %}',
    ]);
    expect(
      ['a.J2', 'a.jinja', 'a.md.jinja2', 'a.prompty', 'j2.md'].filter(isTemplate),
    ).toHaveLength(4);
  });
});

describe('a Prompty file', () => {
  const cases = [...PROMPTY_1, ...PROMPTY_2].map((text, at) => [text, recorded.prompty[at]]);

  test.each(cases)('gives the system part that Prompty gives for %j', (text, expected) => {
    expect(prompty(text)).toEqual({ text: expected, unfilled: [] });
  });

  test.each([
    'system: Be kind.\nuser: {{ question }}',
    'system:\r\nBe kind.\r\nuser:\r\n{{ turn.text }}',
    'system:\nBe kind.\nuser:\n{{ a + }} {% if',
    'system:\n{% if vip %}Be kind.{% endif %}\nuser:\n{% with %}',
    'system:\nBe kind.\n{% for r in rules %}\nuser:\n{{ r | wordwrap }}\n{% endfor %}',
    'system:\nBe kind.\n{% for r in ["user"] %}\n{{ r }}:\n{{ r | wordwrap }}\n{% endfor %}\nuser:\nHi',
    '---\nsample:\n  question: ${file:q.txt}\n---\nBe kind.\nuser:\n{{ question }}',
  ])('does not mind the user part of %j', (text) => {
    expect(prompty(text)).toEqual({ text: 'Be kind.', unfilled: [] });
  });

  test.each([
    ['---\nname: a\n---\nsystem:\n{{ a.b }}\nuser:\nHi', 5],
    ['system:\nOne.\nuser:\nHi\nsystem:\n{{ a.b }}', 6],
    ['system:\nOne.\nuser:\n{{ a.b }}\nsystem:\nTwo.', 4],
    ['---\nsample:\n  a: {1: b}\n---\n{{ a }}', 5],
    ['---\nname: a\nb: c: d\n---\nHi', 3],
    ['---\nsample:\n  a: ${env:A}\n---\n{{ a }}', 5],
  ])('stops where the system part is in doubt in %j', (text, line) => {
    expect(prompty(text)).toMatchObject({ problem: expect.any(String), at: { line } });
  });

  test('lists the names with no value in its system part', () => {
    expect(
      prompty('---\nname: a\n---\nsystem:\n{{ guest }}\nBe kind.\nuser:\n{{ question }}'),
    ).toMatchObject({ unfilled: [{ name: 'guest', at: { line: 5 } }] });
  });

  test.each(['mustache', '{type: mustache}', '{format: mustache}', '{format: {kind: mustache}}'])(
    'is not rendered with the template %s',
    (engine) => {
      const text = `---\ntemplate: ${engine}\n---\nsystem:\n{{#a}}\nuser:\nHi`;
      expect(usesJinja('a.prompty', text)).toBe(false);
      expect(usesJinja('a.prompty', text.replace('mustache', 'jinja2'))).toBe(true);
      expect(prompty(text)).toMatchObject({ text: '{{#a}}' });
    },
  );

  test.each([
    ['a.json', 'a.json'],
    ['${file:a.json}', 'a.json'],
    ['{a: 1}', undefined],
  ])('finds the file of the sample %s', (sample, file) => {
    expect(sampleFileOf(`---\nsample: ${sample}\n---\nHi`)).toBe(file);
  });
});

describe('the real Jinja and Prompty', { tags: 'slow', timeout: 300_000 }, () => {
  test('give the recorded texts', async () => {
    expect(await answers()).toEqual(recorded);
  });

  test.each([
    ['expressions', printed, 5000],
    ['templates', template, 500],
  ])('agree on random %s that are not refused', async (_, arbitrary, numRuns) => {
    const rendered = fc.sample(arbitrary, { seed: 1, numRuns }).flatMap((text) => {
      const result = jinja(text);
      return 'text' in result ? [[text, result.text]] : [];
    });
    const expected = await ask(
      'jinja',
      rendered.map(([text]) => text),
    );
    expect(rendered.length).toBeGreaterThan(numRuns / 4);
    expect(rendered.filter(([, text], at) => text !== expected[at])).toEqual([]);
  });
});
