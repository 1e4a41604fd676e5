// Finds a prompt by its path in YAML or JSON.

import { isAlias, isMap, isScalar, isSeq, parseDocument, type Scalar } from 'yaml';
import { MAX_DEPTH } from '../../base/data/json';
import { locatorFor } from '../../base/text/finding';
import { OR_COMMAND } from './part';
import type { Literal, Piece } from './pieces';
import { dotted, embedder, isPromptKey, isPromptName, type Reader } from './reader';

interface Member {
  key: string;
  at: unknown;
  value: unknown;
}

interface Place {
  scalar: Scalar<string>;
  /** Its key, or itself in a list. */
  at: unknown;
  /** The column of its key or its dash. */
  indent: number;
  inFlow: boolean;
}

const MAX_MERGES = 1000;
const FOLD = /(?<![^\\][ \t])[ \t]*\n[ \t\n]*/.source;
const SPECIAL: Record<string, string> = {
  '"': `\\\\(?:\\n[ \\t]*|x..|u....|U.{8}|[^])|${FOLD}`,
  "'": `''|${FOLD}`,
};

const rangeOf = (node: unknown) => {
  const [from = 0, to = 0] = (node as Scalar | null)?.range ?? [];
  return { from, to };
};

export function dataReader(file: string, source: string): Reader {
  const isJson = /\.json$/i.test(file);
  const document = parseDocument(source, { uniqueKeys: false, prettyErrors: false });
  const locate = locatorFor(file, source);
  const embed = embedder(file, source, locate);
  const resolved = (node: unknown) => (isAlias(node) ? node.resolve(document) : node);
  const ownMembers = (node: unknown): Member[] => {
    if (isSeq(node)) return node.items.map((value, at) => ({ key: String(at), at: value, value }));
    return isMap(node)
      ? node.items.map(({ key, value }) => ({ key: String(key), at: key, value }))
      : [];
  };
  /** Of those with one key, the first counts. */
  const membersOf = (start: unknown): Member[] => {
    const members: Member[][] = [];
    const seen = new Set<unknown>();
    for (const pending = [start]; pending.length > 0 && seen.size < MAX_MERGES; ) {
      const node = resolved(pending.shift());
      if (seen.has(node)) continue;
      seen.add(node);
      const own = ownMembers(node).reverse();
      members.push(own);
      const merged = isJson ? undefined : resolved(own.find(({ key }) => key === '<<')?.value);
      if (merged) pending.unshift(...(isSeq(merged) ? merged.items : [merged]));
    }
    return members.flat();
  };

  const places = new Map<unknown, Place & { name: string; isPassed: boolean }>();
  const collect = (node: unknown, path: string[], inFlow: boolean) => {
    if ((!isMap(node) && !isSeq(node)) || path.length > MAX_DEPTH) return;
    const isMessage = isMap(node) && /^(?:system|developer)$/.test(String(node.get('role')));
    const { from } = rangeOf(isMap(node) ? node.items[0]?.key : node);
    const indent = locate(from, from).column - 1;
    for (const { key, at, value } of ownMembers(node)) {
      collect(value, [...path, key], inFlow || !!node.flow);
      if (!isScalar<string>(value) || typeof value.value !== 'string') continue;
      const isPassed = isPromptKey(key) || (isMessage && key === 'content');
      places.set(value, {
        scalar: value,
        at,
        indent,
        inFlow: inFlow || !!node.flow,
        name: [...path, key].join('.'),
        isPassed,
      });
    }
  };
  collect(document.contents, [], false);

  return {
    read(name) {
      const [error] = document.errors;
      if (error)
        return {
          problem:
            error.code === 'MULTIPLE_DOCS'
              ? `${file} holds several YAML documents, and a prompt is read only from a file of one. Move it to a file of its own, or ${OR_COMMAND}.`
              : `Line ${locate(...error.pos).line} has a syntax error: ${error.message}.`,
          at: locate(...error.pos),
        };
      let member: Member | undefined = { key: '', at: null, value: document.contents };
      for (let rest = `${dotted(name).replace(/^\./, '')}.`; member && rest; ) {
        // A key may have dots of its own.
        const fitting: Member[] = membersOf(member.value).filter(({ key }) =>
          rest.startsWith(`${key}.`),
        );
        member = fitting.sort((a, b) => b.key.length - a.key.length)[0];
        rest = rest.slice((member?.key.length ?? 0) + 1);
      }
      if (!member) return undefined;
      const place = places.get(resolved(member.value));
      const { from, to } = rangeOf(member.at);
      if (!place)
        return {
          problem: `"${name}" is not a string. Name a key whose value is the text of the prompt.`,
          at: locate(from, to),
        };
      const literal = literalOf(source, place, isJson);
      const keys = [rangeOf(place.at), { from, to }];
      const comment = isJson || place.inFlow ? undefined : '#';
      return embed({
        name,
        keys,
        comment,
        pieces: piecesOf(source, place.scalar, literal),
        literals: [literal],
        steps: [],
        formatted: false,
      });
    },
    candidates: () =>
      [...places.values()].filter(
        ({ name, isPassed }) => isPassed || isPromptName(name.replace(/.*\./, '')),
      ),
    names: () => [...places.values()].map(({ name }) => name),
  };
}

function literalOf(source: string, { scalar, indent, inFlow }: Place, isJson: boolean): Literal {
  const { from, to } = rangeOf(scalar);
  const written = source.slice(from, to);
  const open = scalar.type === 'PLAIN' ? '' : written.charAt(0);
  const isBlock = /[|>]/.test(open);
  const end = from + (isBlock ? written.replace(/\n$/, '') : written).length;
  const own = isBlock && /^\S/.test(scalar.value) ? /\n( +)\S/.exec(written)?.[1] : undefined;
  const margin = own ?? ' '.repeat(indent + 2);
  // A block would take in a comment that follows it, on its last line or indented as far.
  const block = !isJson && !inFlow && !RegExp(`^(?:[^\n]|\\s*\n${margin})`).test(source.slice(end));
  return {
    syntax: isJson ? 'json' : 'yaml',
    open,
    run: 0,
    braces: 0,
    margin,
    whole: { start: from, end, block },
  };
}

/** The parser gives only the value, so this walks through it and the source side by side. */
function piecesOf(source: string, scalar: Scalar<string>, { open }: Literal): Piece[] {
  const { value } = scalar;
  const range = rangeOf(scalar);
  const isBlock = /[|>]/.test(open);
  const start = isBlock
    ? range.from + source.slice(range.from, range.to).search(/\n|$/)
    : range.from + open.length;
  const end = range.to - (isBlock ? 0 : open.length);
  const pieces: Piece[] = [];
  let [from, taken] = [start, 0];
  const take = (to: number, length: number) => {
    if (length > 0 || (to > from && !isBlock))
      pieces.push({ text: value.slice(taken, taken + length), from, to, literal: 0 });
    [from, taken] = [to, taken + length];
  };
  const spaces = /[ \t\n]*/y;
  for (const { 0: written, index } of source
    .slice(start, end)
    .matchAll(RegExp(SPECIAL[open] ?? FOLD, 'g'))) {
    const to = start + index + written.length;
    take(start + index, start + index - from);
    if (/^[\\']/.test(written))
      take(to, written[1] === '\n' ? 0 : /^\\U(?!0000)/.test(written) ? 2 : 1);
    else if (open === '"') take(to, Math.max(1, written.split('\n').length - 2));
    else {
      // The indentation that a line keeps is located on that line.
      spaces.lastIndex = taken;
      const kept = spaces.exec(value)?.[0] ?? '';
      const indent =
        isBlock && (taken === 0 || kept.includes('\n'))
          ? kept.length - kept.lastIndexOf('\n') - 1
          : 0;
      take(to - indent, kept.length - indent);
      take(to, indent);
    }
  }
  take(end, end - from);
  return taken === value.length && value ? pieces : [{ text: value, ...range }];
}
