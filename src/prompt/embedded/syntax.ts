// The little of Python and JavaScript that prompts are made with, in terms that fit both.
import type { SyntaxNode, Tree } from '@lezer/common';
import { OR_COMMAND } from './part';
import type { Literal, Piece } from './pieces';
import type { Step } from './steps';

export type Node = SyntaxNode;

export type Expr =
  | Quoted
  | { kind: 'number'; text: string }
  | { kind: 'name'; name: string }
  /** The key is missing if it is computed. */
  | { kind: 'member'; of: Node; key?: string }
  | { kind: 'group'; of: Node }
  | { kind: 'sum' | 'list'; items: Node[] }
  | { kind: 'object'; entries: Entry[] }
  | { kind: 'call'; callee: Node; args: Node[]; entries: Entry[] }
  | { kind: 'tagged'; callee: Node; template: Node }
  /** `result` is what its only `return` gives. */
  | { kind: 'function'; result?: Node }
  | { kind: 'unknown' };

export interface Quoted extends Pick<Literal, 'open' | 'raw' | 'braces'> {
  kind: 'string';
  parts: (Piece | Slot)[];
}

/** `{value!r}` or `${value}`. Without a `value`, only the program can work it out. */
interface Slot {
  slot: Node;
  value?: Node;
}

/** One without a key is spread or computed, and so may stand for any. */
export interface Entry {
  key?: string;
  at: Node;
  value: Node;
}

/** A name, or a member of it, gets a value. */
export interface Binding {
  target: Node;
  /** `add` is `+=`. What `other` gives cannot be known. */
  how: 'set' | 'add' | 'other';
  statement: Node;
  value?: Node;
  /** As in `textwrap.dedent`. */
  imported?: string;
  /** The block or function that the name belongs to. Without one, an outer name is assigned. */
  scope?: Node;
}

export interface Language {
  syntax: 'python' | 'js';
  parse(source: string): Tree;
  comment: string;
  exprOf(node: Node, source: string, raw?: Literal['raw']): Expr;
  bindingsOf(node: Node, source: string): Binding[];
  /** The steps of a method such as `strip`, by its name. */
  trims: Readonly<Record<string, Step[]>>;
  /** The steps of a function such as `textwrap.dedent`, by the name that it is imported by. */
  dedents: Readonly<Record<string, Step[]>>;
}

/** Why a string cannot be read, and the offset of the cause. */
export class Unreadable extends Error {
  constructor(
    message: string,
    readonly at?: { from: number; to: number },
  ) {
    super(message);
  }
}

export function syntaxError(source: string, at: { from: number; to: number }): Unreadable {
  const line = source.slice(0, at.from).split('\n').length;
  return new Unreadable(
    `Line ${line} has a syntax error. If the code is valid, ${OR_COMMAND}.`,
    at,
  );
}

export const UNKNOWN: Expr = { kind: 'unknown' };

export const codeOf = (node: Node, source: string) => source.slice(node.from, node.to);

export const keyOf = ({ from, to, name }: Node) => `${from} ${to} ${name}`;

export function childrenOf(node: Node | null | undefined): Node[] {
  const children = [];
  for (let child = node?.firstChild; child; child = child.nextSibling)
    if (!child.name.endsWith('Comment')) children.push(child);
  return children;
}

/** What stands between the commas, within the brackets of a node. */
export function itemsOf(node: Node | null | undefined): Node[][] {
  const items: Node[][] = [[]];
  for (const child of childrenOf(node).slice(1, -1)) {
    if (child.name === ',') items.push([]);
    else items.at(-1)?.push(child);
  }
  return items.at(-1)?.length ? items : items.slice(0, -1);
}

export function above(node: Node, kinds: RegExp): Node | undefined {
  let parent = node.parent;
  while (parent && !kinds.test(parent.name)) parent = parent.parent;
  return parent ?? undefined;
}

export function within(node: Node, kinds: RegExp): Node[] {
  const found: Node[] = [];
  node.cursor().iterate((inner) => {
    if (kinds.test(inner.name)) found.push(inner.node);
  });
  return found;
}

export function sumOf(node: Node, source: string): Expr {
  const items: Node[] = [];
  let rest = node;
  while (rest.name === 'BinaryExpression') {
    const [left, operator, right] = childrenOf(rest);
    if (!left || !operator || !right || codeOf(operator, source) !== '+') break;
    items.push(right);
    rest = left;
  }
  return items.length > 0 ? { kind: 'sum', items: [rest, ...items.reverse()] } : UNKNOWN;
}

/** As in `-5`. */
export function negativeOf(node: Node, source: string, exprOf: Language['exprOf']): Expr {
  const [, operand] = childrenOf(node);
  const number = operand?.name === 'Number' ? exprOf(operand, source) : UNKNOWN;
  const isNegative = source[node.from] === '-' && number.kind === 'number' && +number.text > 0;
  return isNegative ? { kind: 'number', text: `-${number.text}` } : UNKNOWN;
}

/** What an import's name is called in its module: `a` for the `b` of `a as b`. */
export function originalName(name: Node, source: string): string {
  return codeOf((name.prevSibling?.name === 'as' && name.prevSibling.prevSibling) || name, source);
}

export function listExprOf(node: Node): Expr {
  const items = itemsOf(node);
  return items.every(({ length }) => length === 1)
    ? { kind: 'list', items: items.flat() }
    : UNKNOWN;
}

export function functionOf(body: Node | null): Expr {
  const last = childrenOf(body).findLast(({ name }) => name !== '}');
  const [, result, more] = childrenOf(last);
  const isOnly = body && within(body, /^(?:ReturnStatement|yield)$/).length === 1;
  const isPlain = last?.name === 'ReturnStatement' && (!more || more.name === ';');
  return { kind: 'function', result: isOnly && isPlain ? result : undefined };
}

/** The text of a string that has no slots, as a key is. */
export function plainText(expr: Expr): string | undefined {
  if (expr.kind === 'number') return expr.text;
  if (expr.kind !== 'string' || expr.parts.some((part) => 'slot' in part)) return undefined;
  return expr.parts.map((part) => ('text' in part ? part.text : '')).join('');
}

/** The inside of a literal. Each stretch between its slots begins and ends with an empty piece. */
export function partsOf(
  source: string,
  inside: { from: number; to: number },
  slots: Slot[],
  special: RegExp,
  decode: (written: string, at: { from: number; to: number }) => string,
): Quoted['parts'] {
  const parts: Quoted['parts'] = [];
  let at = inside.from;
  const upTo = (to: number, text = source.slice(at, to)) => {
    parts.push({ text, from: at, to });
    at = to;
  };
  for (const slot of [...slots, undefined]) {
    const [start, end] = [at, slot?.slot.from ?? inside.to];
    upTo(at);
    for (const { 0: written, index } of source.slice(start, end).matchAll(special)) {
      const [from, to] = [start + index, start + index + written.length];
      const text = decode(written, { from, to });
      if (text === written) continue;
      if (from > at) upTo(from);
      upTo(to, text);
    }
    if (end > at) upTo(end);
    upTo(end);
    if (slot) parts.push(slot);
    at = slot?.slot.to ?? end;
  }
  return parts;
}

/** The escapes that both languages have, or nothing. */
export function numbered(written: string, at: { from: number; to: number }): string | undefined {
  if (!/^\\[0-7xuU]/.test(written)) return undefined;
  const point = Number.parseInt(written.replace(/[\\xuU{}]/g, ''), /^\\\d/.test(written) ? 8 : 16);
  if (point <= 0x10ffff) return String.fromCodePoint(point);
  throw new Unreadable(`The escape ${written} is not valid.`, at);
}
