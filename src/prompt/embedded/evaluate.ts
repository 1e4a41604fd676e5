// Works out the pieces of a string, for both languages.
import { ownEntry } from '../../base/data/collections';
import { excerpt } from '../../base/text/wording';
import { OR_COMMAND } from './part';
import { changed, type Literal, type Piece, seenOf, stepped, textOf } from './pieces';
import {
  bindingsAt,
  bindingsIn,
  glance,
  importedName,
  type Program,
  pathOf,
  settled,
} from './program';
import type { Step } from './steps';
import {
  type Binding,
  codeOf,
  type Expr,
  keyOf,
  type Node,
  plainText,
  type Quoted,
  Unreadable,
} from './syntax';

export interface Work {
  program: Program;
  literals: Literal[];
  /** Where each literal begins. */
  starts: number[];
  steps: Step[];
  /** All that was read, and so must be free of syntax errors. */
  read: Node[];
  /** The key of each node that was worked out. */
  seen: Set<string>;
  formatted: boolean;
  runs: number;
  depth: number;
  /** Shared by the prompts of a file. */
  budget: { left: number };
}

/** Nothing stands for a value that only the running program knows. */
type Value = (Piece[] & { isNumber?: true }) | undefined;
type Call = Expr & { kind: 'call' };

const MAX_DEPTH = 200;
/** A constant of fewer words is a value that other code may depend on, so no edit goes to it. */
const PROSE = /\S\s+\S+\s+\S+\s+\S/;
const FIELD = /\{\{|\}\}|\{((?:[^{}]|\{[^{}]*\})*)\}|[{}]/g;

/** The budget is in pieces, or twenty characters. */
export function workOn(program: Program, budget = { left: 500_000 }): Work {
  const lists = { literals: [], starts: [], steps: [], read: [] };
  return { program, ...lists, seen: new Set(), formatted: false, runs: 0, depth: 0, budget };
}

function spend(work: Work, amount: number, at: Node): void {
  work.budget.left -= amount;
  if (work.budget.left < 0 || work.depth > MAX_DEPTH)
    throw new Unreadable(
      `This string is too large or too deeply nested to read. Instead, ${OR_COMMAND}.`,
      at,
    );
}

export function evaluate(work: Work, node: Node, run = work.runs++): Value {
  work.depth++;
  work.seen.add(keyOf(node));
  spend(work, 1, node);
  const value = valueOfExpr(work, node, run);
  spend(work, value?.length ?? 0, node);
  work.depth--;
  return value;
}

function valueOfExpr(work: Work, node: Node, run: number): Value {
  const { language, source } = work.program;
  const expr = language.exprOf(node, source);
  switch (expr.kind) {
    case 'string':
      return quoted(work, node, expr, run);
    case 'number':
      return Object.assign([{ text: expr.text, from: node.from, to: node.to }], {
        isNumber: true as const,
      });
    case 'group':
      return evaluate(work, expr.of);
    case 'name':
    case 'member':
      return added(work, valuesOf(work, node));
    case 'sum': {
      const values = expr.items.map((item) => evaluate(work, item, run));
      const first = values.findIndex((value) => value && !value.isNumber);
      if (first < 0) return undefined;
      const parts = expr.items.map((item, at) => placed(work, item, values[at]));
      // Before the first string, a `+` beside a number may be arithmetic.
      const [start, end] = [expr.items[0], expr.items[first - 1]];
      if (first > 1 && start && end && values.slice(0, first).some(Boolean))
        parts.splice(0, first, [hole(work, source.slice(start.from, end.to), start.from, end.to)]);
      const last = expr.items.at(-1);
      if (!last || parts.at(-1)?.at(-1)?.literal !== undefined) return parts.flat();
      const fresh = { syntax: language.syntax, open: '"', run: work.runs++, braces: 0, margin: '' };
      const literal = work.literals.push({ ...fresh, isNew: true }) - 1;
      work.starts.push(-last.to);
      return [...parts.flat(), { text: '', from: last.to, to: last.to, literal }];
    }
    case 'tagged':
      return tagged(work, expr.callee, expr.template);
    case 'call':
      return called(work, node, expr);
    default:
      return undefined;
  }
}

/** The value of `a = x` and of each `a += y` after it. */
export function added(work: Work, nodes: Node[] | undefined): Value {
  const values = nodes?.map((node) => evaluate(work, node)) ?? [];
  if (!nodes || values.length === 1) return values[0];
  if (values[0]?.isNumber || values.every((value) => !value || value.isNumber)) return undefined;
  return nodes.flatMap((node, at) => values[at] ?? placed(work, node, undefined));
}

export function assignedBy(work: Work, bindings: Binding[] | undefined): Node[] | undefined {
  work.read.push(...(bindings ?? []).map(({ statement }) => statement));
  return bindings?.flatMap(({ value }) => value ?? []);
}

/** The expressions that a name or a member was given. */
export function valuesOf(work: Work, node: Node): Node[] | undefined {
  const { program } = work;
  const expr = glance(program, node);
  if (expr.kind === 'name')
    return assignedBy(work, settled(program, bindingsAt(program, expr.name, node), node));
  if (expr.kind !== 'member' || expr.key === undefined) return undefined;
  const owner = followed(work, expr.of);
  if (isMutated(program, owner.names, expr.key)) return undefined;
  if (/^Class/.test(owner.node.name)) {
    // A class with a base may be an enum, whose members are not their values.
    if (owner.node.getChild('ArgList')) return undefined;
    const all = bindingsIn(program, owner.node.getChild('ClassBody') ?? owner.node, expr.key);
    return assignedBy(work, settled(program, all));
  }
  const object = glance(program, owner.node);
  // Whatever is handed the whole object may change it.
  const isHanded = (name: string) => usesOf(program, name) > (program.uses.get(`${name}.`) ?? 0);
  if (object.kind !== 'object' || owner.names.some(isHanded)) return undefined;
  const entry = object.entries.findLast(({ key }) => key === undefined || key === expr.key);
  return entry?.key === undefined ? undefined : [entry.value];
}

/** The tree of Python has the name in its assignment as one more use. */
const usesOf = ({ uses, language }: Program, name: string) =>
  (uses.get(name) ?? 0) - Number(language.syntax === 'python');

export function isMutated({ mutated }: Program, owners: string[], key: string): boolean {
  return owners.some((owner) => mutated.has(`${owner}.${key}`) || mutated.has(`${owner}.*`));
}

/** Through parentheses and names, to the expression that makes the value. */
export function followed(work: Work, start: Node): { node: Node; names: string[] } {
  const names: string[] = [];
  let node = start;
  const { depth } = work;
  for (; ; work.depth++) {
    spend(work, 1, node);
    const expr = glance(work.program, node);
    if (expr.kind === 'name' || expr.kind === 'member')
      names.push(pathOf(work.program, node)[0] ?? '');
    const [next, more] = expr.kind === 'group' ? [expr.of] : (valuesOf(work, node) ?? []);
    if (!next || more) break;
    node = next;
  }
  work.depth = depth;
  return { node, names };
}

function hole(work: Work, written: string, from: number, to: number): Piece {
  const name = written.replace(/\s+/g, ' ').trim();
  work.formatted = true;
  return { text: `{{${name}}}`, hole: name, from, to };
}

function dottedName({ program }: Work, node: Node): string | undefined {
  const path = pathOf(program, node);
  return path.every((key) => /^[\p{L}\p{N}_$]+$/u.test(key)) ? path.join('.') : undefined;
}

/** A value as a part of a longer string, in which it is written at `place`. */
function placed(
  work: Work,
  node: Node,
  value: Value,
  place: { from: number; to: number } = node,
): Piece[] {
  const { from, to } = place;
  if (!value)
    return [hole(work, dottedName(work, node) ?? codeOf(node, work.program.source), from, to)];
  const isHere = value.some((piece) => piece.from >= from && piece.to <= to);
  if (isHere || PROSE.test(textOf(value))) return value;
  return value.map(({ literal, ...piece }) => ({ ...piece, via: { start: from, end: to } }));
}

function quoted(
  work: Work,
  node: Node,
  { open, raw, braces, parts }: Quoted,
  run: number,
  onSlot = (pieces: Piece[]) => pieces,
): Piece[] {
  const { language, source } = work.program;
  const literal =
    work.literals.push({ syntax: language.syntax, open, raw, braces, run, margin: '' }) - 1;
  work.starts.push(node.from);
  spend(work, (node.to - node.from) / 20, node);
  if (braces > 0 || parts.some((part) => 'slot' in part)) work.formatted = true;
  return parts.flatMap((part) => {
    if (!('slot' in part)) return [{ ...part, literal }];
    const { slot, value } = part;
    const code = codeOf(slot, source);
    const known = value && evaluate(work, value);
    const pieces = value
      ? placed(work, value, known, slot)
      : [hole(work, code.slice(1, -1), slot.from, slot.to)];
    return onSlot(known ? pieces : pieces.map((piece) => ({ ...piece, literal, code })));
  });
}

/** Runs steps over the pieces that `takes`. */
function through(
  work: Work,
  node: Node,
  value: Piece[],
  steps: Step[],
  takes = (piece: Piece): boolean => !piece.field,
): Piece[] {
  let pieces = value;
  for (const step of steps) {
    const index = work.steps.push(step) - 1;
    const listed = pieces.map((piece) =>
      takes(piece) ? { ...piece, steps: [...(piece.steps ?? []), index] } : piece,
    );
    spend(work, pieces.length + textOf(pieces).length / 20, node);
    const result = stepped(listed, step, index);
    if (!result) {
      const by = step.kind === 'without' ? step.by : step.kind;
      throw new Unreadable(
        `What ${by} makes of the white space in this string is not certain. Instead, ${OR_COMMAND}.`,
        node,
      );
    }
    for (const literal of literalsIn(work, listed.filter(takes))) literal.margin += result.margin;
    pieces = result.pieces;
  }
  return pieces;
}

function literalsIn({ literals }: Work, pieces: Piece[]): Set<Literal> {
  return new Set(pieces.flatMap(({ literal = -1 }) => literals[literal] ?? []));
}

function tagged(work: Work, callee: Node, template: Node): Value {
  const { language, source } = work.program;
  const name = importedName(work.program, callee) ?? '';
  const steps = ownEntry(language.dedents, name);
  if (!steps && name !== 'String.raw') return undefined;
  const isLate = steps?.[0]?.kind === 'ts-dedent';
  const expr = language.exprOf(template, source, isLate ? undefined : steps ? 'tag' : true);
  if (expr.kind !== 'string') return undefined;
  if (!isLate) {
    const pieces = quoted(work, template, expr, work.runs++);
    return steps ? through(work, template, pieces, [...steps, { kind: 'unescape' }]) : pieces;
  }
  // This one takes the margin off first, and then indents the lines of each value.
  const values: Piece[][] = [];
  const pieces = quoted(work, template, expr, work.runs++, (value) => {
    values.push(
      through(work, template, value, [{ kind: 'without', chars: '\n', by: 'ts-dedent' }]),
    );
    return [{ text: '\v', from: template.from, to: template.from, field: true }];
  });
  return through(work, template, pieces, steps, () => true).flatMap((piece) =>
    piece.field ? [{ ...piece, text: '', was: piece.text }, ...(values.shift() ?? [])] : [piece],
  );
}

function called(work: Work, node: Node, call: Call): Value {
  const { program } = work;
  const { language, source } = program;
  const { callee, args, entries } = call;
  const [first] = args;
  const name = importedName(program, callee) ?? '';
  const only = args.length + entries.length === 1 ? (first ?? entries[0]?.value) : undefined;
  const dedent = ownEntry(language.dedents, name);
  if (only && (dedent || name === (language.syntax === 'js' ? 'String' : 'str'))) {
    const value = evaluate(work, only);
    return value && through(work, node, [...value], dedent ?? []);
  }
  const method = glance(program, callee);
  if (method.kind !== 'member' || !method.key) return undefined;
  if (method.key === 'join' && entries.length === 0 && args.length < 2)
    return language.syntax === 'js'
      ? joined(work, method.of, first)
      : first && joined(work, first, method.of);
  const trims = ownEntry(language.trims, method.key);
  const formats = method.key === 'format' && language.syntax === 'python';
  const value = trims || formats ? evaluate(work, method.of) : undefined;
  if (!value || value.isNumber) return undefined;
  if (!trims) return formatted(work, node, value, call);
  if (!first || language.syntax === 'js') return through(work, node, value, trims);
  const chars = plainText(language.exprOf(first, source));
  if (chars === undefined || /[\ufffc\p{Cs}\u{10000}-\u{10ffff}]/u.test(chars)) return undefined;
  return through(
    work,
    node,
    value,
    trims.map((step) => ({ ...step, chars })),
  );
}

function joined(work: Work, list: Node, separator: Node | undefined): Value {
  const { node, names } = followed(work, list);
  const expr = glance(work.program, node);
  // Any other use of a list may add to it.
  const isShared = names.some(
    (name) => usesOf(work.program, name) > (work.program.uses.get(`join ${name}`) ?? 1),
  );
  const between: Value = separator ? evaluate(work, separator) : [{ text: ',', from: 0, to: 0 }];
  if (expr.kind !== 'list' || isShared || !between || between.some((piece) => piece.hole))
    return undefined;
  const run = work.runs++;
  return expr.items.flatMap((item, at) => {
    const pieces = placed(work, item, evaluate(work, item, run));
    const from = expr.items[at - 1]?.to;
    spend(work, textOf(between).length / 20, item);
    return from === undefined ? pieces : [{ text: textOf(between), from, to: from }, ...pieces];
  });
}

/** Without the call, every field is a hole. */
export function formatted(work: Work, node: Node, template: Piece[], call?: Call): Piece[] {
  const { args = [], entries = [] } = call ?? {};
  work.formatted = true;
  const guard: Step = { kind: 'without', chars: '{}', by: 'format' };
  const pieces = template.some(({ hole }) => hole)
    ? through(work, node, template, [guard], ({ hole }) => !!hole)
    : template;
  for (const literal of literalsIn(work, pieces)) literal.braces++;
  const fields = Array.from(pieces.map(seenOf).join('').matchAll(FIELD), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
    code: match[0],
    inside: match[1],
  }));
  let next = 0;
  return changed(pieces, fields, (covered, { code, inside }) => {
    const { from = 0, literal, steps } = covered[0] ?? {};
    const to = Math.max(from, covered.at(-1)?.to ?? 0);
    const place = {
      from,
      to,
      literal: covered.every((piece) => piece.literal === literal) ? literal : undefined,
      steps,
    };
    if (code === '{{' || code === '}}') return [{ ...place, text: code.charAt(0) }];
    const [, key = '', rest = ''] = /^([^.[!:]*)(.*)$/s.exec(inside ?? '') ?? [];
    const index = key === '' ? next++ : /^\d+$/.test(key) ? Number(key) : undefined;
    const arg =
      index === undefined ? entries.find((entry) => entry.key === key)?.value : args[index];
    const isSpread = entries.some((entry) => entry.key === undefined);
    const isGiven = isSpread ? index === undefined : arg || !call;
    if (inside === undefined || code.includes('\ufffc') || !isGiven || /[\s"']/.test(key))
      throw new Unreadable(
        `format has no value for ${excerpt(code, 40)}. A brace that is meant as text is written twice.`,
        place,
      );
    const known = arg && !rest ? evaluate(work, arg) : undefined;
    const name =
      (arg && dottedName(work, arg)) ??
      (arg && index !== undefined ? codeOf(arg, work.program.source) : key || `${index}`);
    const value =
      arg && known
        ? known.map(({ literal, ...piece }) => ({ ...piece, via: { start: from, end: to } }))
        : [
            {
              ...hole(work, name + rest.replace(/\[(\w+)\]/g, '.$1'), from, to),
              literal: place.literal,
              code,
            },
          ];
    // To move or drop a `{}` would give the others the wrong values.
    if (key === '') for (const piece of value) Object.assign(piece, { code: undefined });
    return [
      { ...place, text: '', to: from },
      { text: '', was: code, field: true, from, to, steps, ...(key === '' && { code }) },
      ...(known && PROSE.test(textOf(known)) ? known : value),
      { ...place, text: '', from: to },
    ];
  });
}
