import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { locatorIn, sourceEdits, withSplice } from '../../../src/prompt/embedded/part';
import { readPart, rewritten } from '../../../src/prompt/embedded/read';
import { applied, filled, hasPython, run, textAt } from './check';
import { SOURCES, splices, values } from './sources';

const QUICK = { seed: 7, numRuns: 300 };

describe.each(Object.keys(SOURCES).filter((file) => hasPython || file !== 'a.py'))('%s', (file) => {
  const name = /py|js$/.test(file) ? 'P' : 'a.P';
  const cases = fc
    .sample(fc.tuple(SOURCES[file], values, splices), QUICK)
    .flatMap(([source, given, { at, length, text }]) => {
      const e = readPart(file, source, name);
      if ('problem' in e) return [];
      const borders = [...e.text.matchAll(/\{\{[xy]\}\}|.|$/gsu)].map(({ index }) => index);
      const first = at % borders.length;
      const span = { start: borders[first], end: borders[first + length] ?? e.text.length };
      const wanted = e.text.slice(0, span.start) + text + e.text.slice(span.end);
      return [{ source, given, e: JSON.parse(JSON.stringify(e)), span, text, wanted }];
    });

  /** Each is a source, its values, and what `P` should then be. Most must have an answer. */
  function agree(all, share) {
    const known = all.filter(([source, , text]) => source !== undefined && text !== undefined);
    const results = run(
      file,
      known.map(([source, given]) => [source, given]),
    );
    const wrong = known.map((one, at) => [...one, results[at]]).filter(([, , a, b]) => a !== b);
    expect(wrong.sort((a, b) => a[0].length - b[0].length).slice(0, 3)).toEqual([]);
    expect(known.length).toBeGreaterThan(QUICK.numRuns * share);
  }

  test('a filled prompt is what the program has', () => {
    agree(
      cases.map(({ source, given, e }) => [source, given, filled(e, given)]),
      0.8,
    );
  });

  test('after an edit, the program has the spliced prompt', () => {
    const edited = cases.map(({ source, given, e, span, text, wanted }) => {
      const [edits, spliced] = [sourceEdits(e, span, text), withSplice(e, span, text)];
      expect(spliced.text).toBe(wanted);
      return [edits && applied(source, edits), given, filled(spliced, given)];
    });
    agree(edited, 0.6);
  });

  test('a rewritten source has the new prompt', () => {
    const given = { x: '{{x}}', y: '{{y}}' };
    const plain = cases.filter(({ source }) => !source.includes('format'));
    agree(
      plain.map(({ source, e, wanted }) => [rewritten(source, e, wanted), given, wanted]),
      0.4,
    );
  });

  test('a word is located where it is written', () => {
    const words = cases.flatMap(({ source, e }) =>
      [...e.text.matchAll(/Ask|first|brief|rule/g)].map(({ 0: word, index }) => [
        word,
        textAt(source, locatorIn(e)(index, index + word.length)),
        source,
      ]),
    );
    expect(words.length).toBeGreaterThan(100);
    expect(
      words.filter(([word, found]) => word !== found.replace(/\\\n */, '')).slice(0, 3),
    ).toEqual([]);
  });
});
