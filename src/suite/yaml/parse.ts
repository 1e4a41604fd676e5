import type { YAMLError } from 'yaml';
import { BACKSLASH } from '../../base/input-file';
import {
  error,
  type Finding,
  isError,
  type Location,
  type Locator,
  locatorFor,
  type Span,
  startOf,
} from '../../base/text/finding';
import { replaceSpans } from '../../base/text/splice';
import { sentence } from '../../base/text/wording';
import { compose, type Marks } from './compose';
import { inspect, MAX_ERRORS } from './inspect';
import { listEntries } from './list-entries';
import { findTraps, type LocatedText, lineAround } from './traps';
import { YamlValue } from './value';

export interface YamlFile {
  /** The documents that parsed and are not empty. */
  documents: YamlValue[];
  /** Entries and documents that did not parse, with the id that each seems to have. */
  unreadable: { id?: string; location: Location; findings: Finding[] }[];
  /** Those of the unreadable parts too. */
  findings: Finding[];
}

const MAX_SHOWN = 20;

const PLAIN_WORDS: Partial<Record<YAMLError['code'], string>> = {
  BAD_DQ_ESCAPE: BACKSLASH,
  BLOCK_AS_IMPLICIT_KEY: 'This line and the next do not fit together. Check their indentation',
  MULTILINE_IMPLICIT_KEY: 'A key starts here, but no colon and space follow it on this line',
};

/**
 * Never throws. With `listKey`, a broken entry of that list is set aside and the rest is read.
 * `lineNumbers` are for a text that leaves some of its file's lines out.
 */
export function parseYaml(
  file: string,
  text: string,
  listKey?: string,
  lineNumbers?: readonly number[],
): YamlFile {
  const whole = { text, locate: locatorFor(file, text, lineNumbers) };
  const parsed: YamlFile = { documents: [], unreadable: [], findings: [] };
  let errorCount = 0;
  const tell = (findings: readonly Finding[]) => {
    for (const finding of findings) parsed.findings.push(finding);
    errorCount += findings.filter(isError).length;
  };
  const giveUp = (): YamlFile => {
    const message = `This file has over ${MAX_ERRORS} errors, so none of it is read. The first follow.`;
    const first = parsed.findings.filter(isError).slice(0, MAX_SHOWN);
    return unreadableFile(file, [error(startOf(file), 'unreadable-file', message), ...first]);
  };
  const setAside = (span: Span, findings: Finding[]) => {
    parsed.unreadable.push({ ...identify(whole, span), findings });
    tell(findings);
  };

  let composed = compose(text);
  if (listKey && composed.documents.some(({ errors }) => errors.length > 0)) {
    const broken: Span[] = [];
    for (const span of listEntries(text, listKey)) {
      const entry = text.slice(span.start, span.end);
      const alone = compose(entry);
      const errors = alone.documents.flatMap((document) => document.errors);
      if (errors.length === 0 && !span.misaligned) continue;
      const locate: Locator = (start, end) => whole.locate(span.start + start, span.start + end);
      const dash = entry.indexOf('-');
      const message = 'This dash is out of line with the first of its list.';
      const findings = span.misaligned
        ? [error(locate(dash, dash + 1), 'syntax', message)]
        : explain({ text: entry, locate }, alone, errors);
      setAside(span, findings);
      if (errorCount > MAX_ERRORS) return giveUp();
      broken.push(span);
    }
    composed = compose(replaceSpans(text, broken, (entry) => entry.replace(/./g, ' ')));
  }

  const marksUpTo = marksOf(composed);
  for (const [index, { contents, errors, range }] of composed.documents.entries()) {
    if (errorCount > MAX_ERRORS) break;
    const span = {
      start: index === 0 ? 0 : range[0],
      end: composed.documents[index + 1]?.range[0] ?? text.length,
    };
    const marks = marksUpTo(span.end);
    if (errors.length > 0) {
      setAside(span, explain(whole, marks, errors));
      continue;
    }
    const { aliases, findings, oddKeys } = inspect(contents, whole);
    tell([...findings, ...findTraps(whole, marks, oddKeys)]);
    const yaml = new YamlValue({ ...whole, aliases }, contents);
    if (yaml.kind !== 'empty') parsed.documents.push(yaml);
  }
  return errorCount > MAX_ERRORS ? giveUp() : parsed;
}

export function unreadableFile(file: string, findings: Finding[]): YamlFile {
  return { documents: [], unreadable: [{ location: startOf(file), findings }], findings };
}

/** One slip makes a parser stumble many times, so only a known trap or the first error is told. */
function explain(part: LocatedText, marks: Marks, errors: readonly YAMLError[]): Finding[] {
  const { text, locate } = part;
  const tab = text.search(/^ *\t+\S/m);
  const offsets = [...errors.map(({ pos }) => pos[0]), ...(tab < 0 ? [] : [tab])];
  const [first] = errors;
  const known = first?.code === 'RESOURCE_EXHAUSTION' ? [] : findTraps(part, marks, offsets);
  if (!first || known.some(isError)) return known;
  const unclosed = unclosedBefore(text, first);
  const last = text.trimEnd().length - 1;
  const start = Math.max(0, Math.min(unclosed ?? first.pos[0], last));
  const cause =
    unclosed === undefined
      ? (PLAIN_WORDS[first.code] ?? first.message)
      : `This ${text[unclosed]} is never closed`;
  return [...known, error(locate(start, lineAround(text, start).end), 'syntax', sentence(cause))];
}

/** The parser notices a missing quote or bracket lines later. The cause is where it was opened. */
function unclosedBefore(text: string, { message, pos }: YAMLError): number | undefined {
  if (!/Missing closing|end with a [\]}]/.test(message)) return undefined;
  const pieces = /(?<=^|[\s[{,])(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*|["'])|[[\]{}]/gm;
  const open: number[] = [];
  for (const { 0: piece, index } of text.slice(0, pos[0]).matchAll(pieces)) {
    if (piece === '"' || piece === "'") return index;
    if (piece === '[' || piece === '{') open.push(index);
    if (piece === ']' || piece === '}') open.pop();
  }
  return open.at(-1);
}

function identify({ text, locate }: LocatedText, { start, end }: Span) {
  const part = text.slice(start, end);
  const match = /^[ \t{-]*id: *["']?([^\s"',}#]+)/dm.exec(part);
  const [from, to] = match?.indices?.[1] ?? [0, 0];
  return { id: match?.[1], location: locate(start + from, start + to) };
}

/** Hands out the marks to one document after the other. */
function marksOf(all: Marks): (end: number) => Marks {
  const [comments, tags] = [all.comments.toReversed(), all.tags.toReversed()];
  const take = (left: number[], end: number) =>
    left.splice(left.findLastIndex((offset) => offset >= end) + 1).reverse();
  return (end) => ({ comments: take(comments, end), tags: take(tags, end) });
}
