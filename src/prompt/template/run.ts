// Runs the engine's tree. Its own interpreter has JavaScript's equality, printing and scopes.

import { filter, passes } from './filters';
import { COMPARISONS, member, operate, slice } from './operators';
import { type Cursor, includeAt, type Node, type Place, parseTemplate, type Source } from './parse';
import {
  type Callable,
  Fields,
  isList,
  isTrue,
  itemsOf,
  keyOf,
  listOf,
  Missing,
  type Named,
  own,
  refuse,
  repr,
  STEP,
  spend,
  str,
  taking,
  unfit,
  type Value,
  whole,
} from './values';

const MAX_LENGTH = 2_000_000;
const MAX_NESTING = 100;

export interface Run extends Cursor {
  variable(name: string): Value | undefined;
  included(name: string): Source;
  /** The text so far, and that of each macro or block that is being captured. */
  outputs: [string, ...string[]];
  /** `offset` is how much text there was by then. */
  unfilled: { name: string; place: Place; offset: number }[];
}

interface Scope {
  names: Named;
  parent?: Scope;
  /** The variables that were read through this scope: true if only ever by a scope inside it. */
  read: Map<string, boolean>;
}

const inside = (parent?: Scope): Scope => ({ names: new Map(), parent, read: new Map() });

const CONSTANTS = { true: true, True: true, false: false, False: false, none: null, None: null };

const GLOBALS: Record<string, Callable> = {
  namespace: (args, named) => (args.length > 0 ? refuse('this namespace') : new Fields(named)),
  dict: (args, named) => (args.length > 0 ? refuse('this dict') : new Map(named)),
  range: taking({ from: undefined, to: null, by: 1n }, ({ from, to, by }) => {
    const [start, step] = [to === null ? 0 : whole(from), whole(by) || refuse('a step of 0')];
    const length = Math.ceil((whole(to ?? from) - start) / step);
    spend(length * STEP);
    return listOf(
      'range',
      Array.from({ length }, (_, index) => BigInt(start + index * step)),
    );
  }),
};

export function runTemplate(source: Source, run: Run): void {
  const parsed = new Map<string, Node[]>();
  let nesting = 0;

  function write(text: string): void {
    const last = run.outputs.length - 1;
    spend(text.length);
    run.outputs[last] += text;
    if ((run.outputs[last]?.length ?? 0) > MAX_LENGTH)
      throw new Error('This template gives over 2,000,000 characters, the limit.');
  }

  function captured(body: Node[], scope: Scope, from = run.place): string {
    const { place } = run;
    run.place = from;
    run.outputs.push('');
    block(body, scope);
    run.place = place;
    return run.outputs.pop() ?? '';
  }

  function moveTo(node: Node | undefined): void {
    if (node?.type !== 'Comment') return;
    const [start = 0, end = 0] = node.value.split(' ').map(Number);
    run.place = { source: run.place.source, start, end };
  }

  function block(body: Node[], scope: Scope): void {
    if (++nesting > MAX_NESTING)
      throw new Error(`Blocks, macros and includes go over ${MAX_NESTING} deep here, the limit.`);
    for (const node of body) statement(node, scope);
    nesting--;
  }

  function statement(node: Node, scope: Scope): void {
    spend(STEP);
    switch (node.type) {
      case 'Comment': {
        moveTo(node);
        const { place } = run;
        spend(place.end - place.start);
        const name = includeAt(place.source.text, place);
        if (name === undefined) return;
        const source = run.included(name);
        const body = parsed.get(name) ?? parseTemplate(source, run);
        parsed.set(name, body);
        run.place = { source, start: 0, end: 0 };
        const inner = inside(scope);
        inner.names.set('loop', () => refuse('`loop` in an included file'));
        block(body, inner);
        run.place = place;
        return;
      }
      case 'If':
        if (isTrue(evaluate(node.test, scope))) block(node.body, scope);
        else {
          // The mark of an `elif` is the last thing in the branch before it.
          moveTo(node.body.at(-1));
          for (const other of node.alternate) statement(other, scope);
        }
        return;
      case 'For':
        loop(node, scope);
        return;
      case 'Set':
        assign(
          node.assignee,
          node.value ? evaluate(node.value, scope) : captured(node.body, inside(scope)),
          scope,
        );
        return;
      case 'Macro':
        assign(node.name, macro(node, scope), scope);
        return;
      case 'FilterStatement':
        write(str(filtered(captured(node.body, inside(scope)), node.filter, scope)));
        return;
      default:
        write(str(evaluate(node, scope)));
    }
  }

  function loop({ loopvar, iterable, body, defaultBlock }: Node & { type: 'For' }, scope: Scope) {
    const scopeOf = (item: Value) => {
      spend(STEP);
      const inner = inside(scope);
      assign(loopvar, item, inner);
      return inner;
    };
    const [all, test] =
      iterable.type === 'SelectExpression' ? [iterable.lhs, iterable.test] : [iterable];
    const { place } = run;
    const isKept = (item: Value) => !test || isTrue(evaluate(test, scopeOf(item)));
    const list = evaluate(all, scope);
    const candidates = itemsOf(list);
    const kept = candidates.map(isKept);
    const items = candidates.filter((_, at) => kept[at]);
    let index = -1;
    for (const [at, item] of candidates.entries()) {
      spend(STEP * 3);
      run.place = place;
      // Jinja takes each item only when it gets to it.
      if (isKept(item) !== kept[at] || (isList(list) && list.length !== candidates.length))
        refuse('a loop that changes its own list or condition');
      if (!kept[at]) continue;
      index++;
      const inner = scopeOf(item);
      const left = items.length - index;
      const counts = {
        index: index + 1,
        index0: index,
        revindex: left,
        revindex0: left - 1,
        length: items.length,
        depth: 1,
        depth0: 0,
      };
      const fields: Named = new Map(Object.entries(counts).map(([name, n]) => [name, BigInt(n)]));
      fields.set('first', index === 0).set('last', left === 1);
      fields.set('cycle', (args) => args[index % args.length] ?? null);
      fields.set('changed', () => refuse('`loop.changed`'));
      if (index > 0) fields.set('previtem', items[index - 1] ?? null);
      if (left > 1) fields.set('nextitem', items[index + 1] ?? null);
      inner.names.set('loop', new Fields(fields));
      block(body, inner);
    }
    if (items.length === 0) block(defaultBlock, inside(scope));
  }

  function assign(target: Node, value: Value, scope: Scope): void {
    if (target.type === 'Identifier') {
      // Jinja hides the variable from those loops and macros, though they come first.
      if (scope.read.get(target.value))
        refuse(`a \`set\` of \`${target.value}\` after a loop or macro that reads it`);
      scope.names.set(target.value, value);
    } else if (target.type === 'TupleLiteral') {
      const items = itemsOf(value);
      if (items.length !== target.value.length)
        throw new Error(`This needs ${target.value.length} values, and gets ${items.length}.`);
      for (const [at, part] of target.value.entries()) assign(part, items[at] ?? null, scope);
    } else {
      const of = target.type === 'MemberExpression' && evaluate(target.object, scope);
      if (!(of instanceof Fields && 'property' in target && target.property.type === 'Identifier'))
        throw new Error('Only a name, or a field of a namespace, can be set.');
      of.fields.set(target.property.value, value);
    }
  }

  function macro({ args, body }: Node & { type: 'Macro' }, scope: Scope): Callable {
    const { place } = run;
    const absent = new Missing();
    const names = args.map((arg) => nameOf('key' in arg ? arg.key : arg));
    return taking(Object.fromEntries(names.map((name) => [name, absent])), (given) => {
      spend(names.length * STEP * 5);
      const inner = inside(scope);
      for (const name of ['varargs', 'kwargs', 'caller']) inner.names.set(name, () => refuse(name));
      for (const [name, value] of Object.entries(given))
        inner.names.set(name, value === absent ? missing(name) : value);
      for (const arg of args)
        if ('key' in arg && given[arg.key.value] === absent)
          inner.names.set(arg.key.value, evaluate(arg.value, inner));
      return captured(body, inner, place);
    });
  }

  function missing(name: string): Missing {
    const { place } = run;
    return new Missing(name, () =>
      run.unfilled.push({ name, place, offset: run.outputs[0].length }),
    );
  }

  function lookUp(name: string, from: Scope): Value {
    const constant = own(CONSTANTS, name);
    if (constant !== undefined) return constant;
    const passed: Scope[] = [];
    for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
      if (scope.names.has(name)) return scope.names.get(name) ?? null;
      passed.push(scope);
    }
    if (['self', 'lipsum', 'cycler', 'joiner'].includes(name)) refuse(`\`${name}\``);
    const value = run.variable(name);
    if (value === undefined) return own(GLOBALS, name) ?? missing(name);
    for (const scope of passed)
      scope.read.set(name, scope !== from && scope.read.get(name) !== false);
    return value;
  }

  function argumentsOf(nodes: Node[], scope: Scope): [Value[], Named] {
    const args: Value[] = [];
    const named: Named = new Map();
    for (const node of nodes) {
      if ('key' in node) named.set(node.key.value, evaluate(node.value, scope));
      else args.push(evaluate(node, scope));
    }
    return [args, named];
  }

  function filtered(value: Value, node: Node, scope: Scope): Value {
    const [callee, nodes] = node.type === 'CallExpression' ? [node.callee, node.args] : [node, []];
    if (callee.type !== 'Identifier') refuse('a part of a filter’s result with no parentheses');
    const [args, named] = argumentsOf(nodes, scope);
    const [name = '', test] = callee.value.split(' ');
    if (test === undefined) return filter(name, value, args, named);
    return passes(test, value, [...args, ...named.values()]) === (name === 'is');
  }

  function binary(node: Node & { type: 'BinaryExpression' }, scope: Scope): Value {
    const { value: sign, depth } = node.operator;
    const left = evaluate(node.left, scope);
    if (sign === 'and') return isTrue(left) ? evaluate(node.right, scope) : left;
    if (sign === 'or') return isTrue(left) ? left : evaluate(node.right, scope);
    const inner = node.left.type === 'BinaryExpression' ? node.left : undefined;
    const before = inner?.operator.depth === depth ? inner : undefined;
    const comparison = own(COMPARISONS, sign);
    // The engine makes no token of its own for `not in`, so its depth is lost.
    if (
      comparison &&
      inner &&
      own(COMPARISONS, inner.operator.value) &&
      [sign, inner.operator.value].includes('not in')
    )
      refuse('a comparison of a `not in`');
    if (comparison && before && own(COMPARISONS, before.operator.value))
      return left && comparison(evaluate(before.right, scope), evaluate(node.right, scope));
    if (sign === '~' && typeof left !== 'string' && /^[-+]$/.test(before?.operator.value ?? ''))
      throw new Error('Jinja does ~ before + and -, so the sum needs parentheses.');
    const right = evaluate(node.right, scope);
    return comparison ? comparison(left, right) : operate(sign, left, right);
  }

  function evaluate(node: Node, scope: Scope): Value {
    const value = compute(node, scope);
    spend(STEP + (typeof value === 'string' || isList(value) ? value.length * 2 : 0));
    return value;
  }

  function compute(node: Node, scope: Scope): Value {
    const of = (part: Node) => evaluate(part, scope);
    switch (node.type) {
      case 'Identifier':
        return lookUp(node.value, scope);
      case 'StringLiteral':
      case 'FloatLiteral':
        return node.value;
      case 'IntegerLiteral':
        return operate('+', BigInt(node.value), 0n);
      case 'ArrayLiteral':
        return node.value.map(of);
      case 'TupleLiteral':
        return listOf('tuple', node.value.map(of));
      case 'ObjectLiteral':
        return new Map([...node.value].map(([key, value]) => [keyOf(of(key)), of(value)]));
      case 'MemberExpression': {
        const { property } = node;
        const object = of(node.object);
        if (property.type === 'SliceExpression')
          return slice(
            object,
            [property.start, property.stop, property.step].map((end) => (end ? of(end) : null)),
          );
        const isDotted = !node.computed && property.type === 'Identifier';
        const key = isDotted ? property.value : of(property);
        // The whole path says more than its first name does.
        if (object instanceof Missing && isDotted) unfit(new Missing(nameOf(node)), '');
        const found = member(object, key, isDotted);
        if (found !== undefined) return found;
        if (key instanceof Missing) return key;
        return missing(`${nameOf(node.object)}.${typeof key === 'string' ? key : repr(key)}`);
      }
      case 'CallExpression': {
        const callee = of(node.callee);
        if (typeof callee !== 'function') refuse(`a call of \`${nameOf(node.callee)}\``);
        return callee(...argumentsOf(node.args, scope));
      }
      case 'FilterExpression':
        return filtered(of(node.operand), node.filter, scope);
      case 'BinaryExpression':
        return binary(node, scope);
      case 'UnaryExpression':
        if (node.operator.value === 'not') return !isTrue(of(node.argument));
        return operate('*', node.operator.value === '-' ? -1n : 1n, of(node.argument));
      case 'Ternary':
        return of(isTrue(of(node.condition)) ? node.trueExpr : node.falseExpr);
      case 'SelectExpression':
        return isTrue(of(node.test)) ? of(node.lhs) : new Missing();
      default:
        return refuse('arguments with * or **');
    }
  }

  block(parseTemplate(source, run), inside());
}

function nameOf(node: Node): string {
  if (node.type === 'MemberExpression') return `${nameOf(node.object)}.${nameOf(node.property)}`;
  return /^(Identifier|String|Integer)/.test(node.type) && 'value' in node ? `${node.value}` : '…';
}
