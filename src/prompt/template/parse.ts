// The engine reads expressions and blocks. Its tree has no places, and it knows neither raw blocks
// nor includes, so it gets the tokens of one tag at a time, each behind a comment that places it.

import { type Environment, parse, tokenize } from '@huggingface/jinja';
import type { Span } from '../../base/text/finding';
import { strip } from './corrections';
import { type Piece, piecesIn } from './tags';
import { refuse, type Value } from './values';

/** The tree drops parentheses, and only `depth` tells `a + b ~ c` from `(a + b) ~ c`. */
type Token = ReturnType<typeof tokenize>[number] & { depth?: number };

type Name = { type: 'Identifier'; value: string };

/** The parts that we look into of a tree whose types the engine does not export. A `Hook` is ours. */
export type Node =
  | Name
  | { type: 'Hook'; run(scope: Environment): Value }
  | { type: 'FilterStatement' }
  | { type: 'Comment'; value: Place }
  | { type: 'TupleLiteral'; value: Node[] }
  | { type: 'ObjectLiteral'; value: Map<Node, Node> }
  | { type: 'MemberExpression'; object: Node; property: Node; computed: boolean }
  | { type: 'SliceExpression'; start?: Node; stop?: Node; step?: Node }
  | { type: 'CallExpression'; callee: Node; args: Node[] }
  | { type: 'KeywordArgumentExpression'; key: Name; value: Node }
  | { type: 'BinaryExpression'; operator: Token; left: Node; right: Node }
  | { type: 'TestExpression'; operand: Node; test: Name; negate: boolean }
  | { type: 'SelectExpression'; lhs: Node; test: Node }
  | { type: 'If'; body: Node[]; alternate: Node[] }
  | { type: 'For'; iterable: Node; body: Node[]; defaultBlock: Node[] }
  | { type: 'Set' | 'Macro'; assignee?: Node; name: Name };

export interface Source {
  file: string;
  text: string;
  /** Where the template starts, which in a Prompty is after the header. */
  from?: number;
}

export interface Place extends Span {
  source: Source;
}

/** Where reading or running has got to, which is where a fault lies. */
export interface Cursor {
  place: Place;
}

const MAX_TAGS = 10_000;
const INCLUDE = /^\{%[-+]?\s*include\s*(["'])([^"'\\\n]+)\1\s*[-+]?%\}$/;
const BLOCKS = ['if', 'for', 'macro', 'filter', 'set'];
const KEYWORDS = ['and', 'or', 'not', 'in', 'is', 'if', 'else'];

export function includeAt(text: string, { start, end }: Span): string | undefined {
  return INCLUDE.exec(text.slice(start, end))?.[2];
}

export function parseTemplate(source: Source, cursor: Cursor): Node[] {
  const { text, from = 0 } = source;
  const tokens: Token[] = [];
  const pieces: Piece[] = [];
  const open: { name: string; piece: Piece }[] = [];
  const moveTo = ({ start, end }: Span) => Object.assign(cursor, { place: { source, start, end } });
  let trimsStart = false;
  const addText = (start: number, end: number) => {
    const value = strip(text.slice(start, end), trimsStart, /^\{.-/.test(text.slice(end, end + 3)));
    tokens.push({ type: 'Text', value: value.replace(/\r\n?/g, '\n') });
  };
  let offset = from;
  for (const [count, piece] of piecesIn(text, from).entries()) {
    moveTo(piece);
    if (count === MAX_TAGS) throw new Error('This template has over 10,000 tags, the limit.');
    if (piece.kind === 'unclosed') {
      moveTo({ start: piece.start, end: piece.start + 2 });
      throw new Error('Nothing closes this. To send it as text, put it in {% raw %}…{% endraw %}.');
    }
    addText(offset, piece.start);
    offset = piece.end;
    tokens.push({ type: 'Comment', value: cursor.place as never });
    const written = text.slice(piece.start, piece.end);
    trimsStart = written.at(-3) === '-' && written !== '{#-#}';
    const name = piece.kind === 'tag' ? (/^..[-+]?\s*(\w*)/.exec(written)?.[1] ?? '') : undefined;
    const isRaw = /^\{%[-+]?\s*(raw\s*-?|endraw\s*[-+]?)%\}$/.test(written);
    if (piece.kind === 'comment' || isRaw || includeAt(text, piece)) continue;
    if (name !== undefined && ![...BLOCKS, 'elif', 'else'].includes(name.replace(/^end/, '')))
      refuse(name === 'include' ? 'an include of more than a quoted name' : `{% ${name} %}`);
    const own = tokensOf(written);
    // The engine would take the `if` of `for x in (a if b)` for that of the loop.
    const nested = (word: string) =>
      own.filter(({ value, depth }) => depth && value === word).length;
    if (name === 'for' && nested('if') > nested('else'))
      refuse('a loop over an `if` with no `else`');
    if (name?.startsWith('end')) {
      const block = open.pop()?.name;
      if (name !== `end${block}`)
        throw new Error(block ? `{% end${block} %} must come first.` : 'This closes no block.');
    } else if (name && BLOCKS.includes(name) && !(name === 'set' && own.some(isAssignment)))
      open.push({ name, piece });
    for (const token of own) pieces[tokens.push(token) - 1] = piece;
  }
  // Jinja drops one line break at the end.
  addText(offset, text.length - (/\r?\n$|\r$/.exec(text.slice(-2))?.[0].length ?? 0));
  const unclosed = open.pop();
  if (unclosed) {
    moveTo(unclosed.piece);
    throw new Error(`This has no {% end${unclosed.name} %}.`);
  }

  // The engine's errors name no place, but it stops at the last token that it looked at.
  let last = cursor.place as Span;
  const watched = new Proxy(tokens, {
    get(all, key) {
      if (key !== 'length') last = pieces[Number(key)] ?? last;
      return Reflect.get(all, key);
    },
  });
  try {
    return parse(watched).body as Node[];
  } catch {
    moveTo(last);
    return unreadable();
  }
}

const isAssignment = ({ type, depth }: Token) => type === 'Equals' && depth === 0;

function unreadable(): never {
  throw new Error(
    'This is not Jinja that Rehearse can read. If it is text, put it in {% raw %}…{% endraw %}. If Jinja takes it, have your program print the prompt: `prompt: {command: …}`.',
  );
}

function tokensOf(tag: string): Token[] {
  const inner = tag.slice(2, -2).replace(tag[1] === '%' ? /^[-+]|[-+]$/g : /^[-+]|-$/g, '');
  let read: Token[];
  try {
    read = tokenize(`${tag.slice(0, 2)} ${inner.replace(/\r\n?/g, '\n')} ${tag.slice(-2)}`);
  } catch {
    return unreadable();
  }
  const words = read.map(({ type, value }) => (type === 'StringLiteral' ? 'text' : value));
  const test = / is (?:not )?(?!not )(\w+) (?!(?:and|or|else) )[\w([]/.exec(words.join(' '));
  if (test) refuse(`\`is ${test[1]}\` with an argument`);
  const isWord = (token?: Token) => token?.type === 'Identifier' && !KEYWORDS.includes(token.value);
  const isAtom = (token?: Token) => isWord(token) || /Literal$/.test(token?.type ?? '');
  let depth = 0;
  return read.map((token, at) => {
    const before = read[at - 1];
    if (token.type === 'OpenParen') depth++;
    if (token.type === 'CloseParen') depth--;
    // The engine needs no commas, so it would take [1e3] for two items.
    const followsValue = isAtom(before) || /^Close(Paren|Square|Curly)/.test(before?.type ?? '');
    const isJoined = token.type === 'StringLiteral' && before?.type === token.type;
    const startsValue = isAtom(token) || /^(Unary|OpenCurly)/.test(token.type);
    if (!followsValue && /^\*+$/.test(token.value) && !isAtom(token)) refuse('arguments with *');
    if (followsValue && startsValue && !isJoined && !(tag[1] === '%' && at === 2)) unreadable();
    return { ...token, depth };
  });
}
