// The engine's interpreter, held to what it does as Jinja does, and to limits.

import { Environment, Interpreter } from '@huggingface/jinja';
import { apply } from './allowed';
import { METHODS } from './corrections';
import { type Cursor, includeAt, type Node, type Place, parseTemplate, type Source } from './parse';
import { isTrue, itemsOf, kindOf, make, refuse, spend, str, type Value } from './values';

const MAX_LENGTH = 2_000_000;
const MAX_NESTING = 100;
const CONSTANTS = new Map(Object.entries({ true: true, false: false, none: null }));
const COMPARISON = /^([<>=!]|in$|not in$)/;

export interface Run extends Cursor {
  variable(name: string): Value | undefined;
  included(name: string): Source;
  /** The text so far, and that of each macro or block that is being captured. */
  outputs: [string, ...string[]];
  /** `offset` is how much text there was by then. */
  unfilled: { name: string; place: Place; offset: number }[];
}

/** `read` has the variables read through a scope: true if only ever by a scope inside it. */
type Scope = Environment & { read?: Map<string, boolean>; isIncluded?: boolean };

/** The engine declares private the methods that are replaced here. */
const Engine = Interpreter as unknown as new () => { evaluate(node: Node, scope: Scope): Value };

const hook = (run: (scope: Scope) => Value): Node => ({ type: 'Hook', run });

export class Renderer extends Engine {
  private readonly parsed = new Map<string, Node[]>();
  private nesting = 0;

  constructor(private readonly state: Run) {
    super();
  }

  renderFile(body: Node[], scope?: Scope): Value {
    return make(
      this.renderBlock(body, Object.assign(new Environment(scope), { isIncluded: !!scope })),
    );
  }

  /** Writes as it goes, since a Prompty needs the text before a fault. */
  renderBlock(body: Node[], scope: Scope): string {
    if (++this.nesting > MAX_NESTING)
      throw new Error(`Blocks, macros and includes go over ${MAX_NESTING} deep here, the limit.`);
    const { outputs } = this.state;
    for (const node of body) {
      const value = this.evaluate(node, scope);
      if (/^(Set|Macro)$/.test(node.type)) continue;
      const text = outputs.at(-1) + str(value);
      outputs[outputs.length - 1] = text;
      if (text.length > MAX_LENGTH)
        throw new Error('This template gives over 2,000,000 characters, the limit.');
    }
    this.nesting--;
    return '';
  }

  /** The body of a macro, or of a `set` or `filter` block. */
  evaluateBlock(body: Node[], scope: Scope): Value {
    const { place, outputs } = this.state;
    outputs.push('');
    this.renderBlock(body, new Environment(scope));
    this.state.place = place;
    return make(outputs.pop());
  }

  applyFilter(operand: Value, filter: Node, scope: Scope): Value {
    const [callee, args] =
      filter.type === 'CallExpression' ? [filter.callee, filter.args] : [filter, []];
    if (callee.type !== 'Identifier') refuse('a part of a filter’s result with no parentheses');
    return this.call(`|${callee.value === 'd' ? 'default' : callee.value}`, [operand], args, scope);
  }

  evaluateIdentifier({ value: name }: { value: string }, from: Scope): Value {
    if (/^([tT]rue|[fF]alse|[nN]one)$/.test(name)) return make(CONSTANTS.get(name.toLowerCase()));
    if (/^(self|varargs|kwargs|caller)$/.test(name)) refuse(`\`${name}\``);
    const passed: Scope[] = [];
    for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
      const found = scope.variables.get(name);
      // The engine puts `namespace` in every scope, where it would hide a variable.
      if (found && !(name === 'namespace' && kindOf(found) === 'function')) return found;
      if (name === 'loop' && scope.isIncluded) refuse('`loop` in an included file');
      passed.push(scope);
    }
    const value = this.state.variable(name);
    if (!value && /^(range|dict|lipsum|cycler|joiner|namespace)$/.test(name)) refuse(`\`${name}\``);
    for (const scope of value ? passed : []) {
      scope.read ??= new Map();
      scope.read.set(name, scope !== from && scope.read.get(name) !== false);
    }
    return value ?? this.missing(name);
  }

  override evaluate(node: Node, scope: Scope): Value {
    const result = this.checked(node, scope);
    const { type, value } = result;
    spend(1, typeof value === 'string' || Array.isArray(value) ? value.length * 2 : 0);
    if (typeof value !== 'number') return result;
    if (!(type === 'FloatValue' ? Number.isFinite : Number.isSafeInteger)(value))
      refuse('a number this large');
    // An int has no -0.
    return type === 'FloatValue' ? result : make(BigInt(value));
  }

  private checked(node: Node, scope: Scope): Value {
    const of = (part: Node) => this.evaluate(part, scope);
    const run = (changes = {}) => super.evaluate({ ...node, ...changes }, scope);
    switch (node.type) {
      case 'Hook':
        return node.run(scope);
      case 'Comment':
        return this.pass(node.value, scope);
      case 'If':
        // The mark of an `elif` is the last thing in the branch before it.
        return run({ alternate: [...node.body.slice(-1), ...node.alternate] });
      case 'For':
        return run(this.loop(node, scope));
      case 'Set':
      case 'Macro': {
        const target = node.assignee ?? node.name;
        if (target.type !== 'Identifier') refuse('a `set` of more than a name');
        if (/^(loop|[tT]rue|[fF]alse|[nN]one)$/.test(target.value)) refuse('a `set` of this name');
        const result = run();
        // Jinja hides the variable from those loops and macros, though they come first.
        if (!scope.read?.get(target.value)) return result;
        return refuse(`a \`set\` of \`${target.value}\` after a loop or macro that reads it`);
      }
      case 'FilterStatement': {
        const text = run();
        return typeof text.value === 'string' ? text : refuse('a filter block that gives no text');
      }
      case 'TupleLiteral':
        return make(node.value.map(of), 'tuple');
      case 'ObjectLiteral':
        if ([...node.value.keys()].every((key) => kindOf(of(key)) === 'text')) return run();
        return refuse('a key that is not text');
      case 'TestExpression':
        return make(isTrue(apply(`is:${node.test.value}`, [of(node.operand)])) !== node.negate);
      case 'BinaryExpression':
        return /^(and|or)$/.test(node.operator.value) ? run() : this.binary(node, scope);
      case 'MemberExpression':
        return this.member(node, scope);
      case 'CallExpression': {
        const { callee, args } = node;
        if (callee.type === 'MemberExpression' && !callee.computed)
          return this.call(`.${nameOf(callee.property)}`, [of(callee.object)], args, scope);
        const isRange = callee.type === 'Identifier' && callee.value === 'range';
        if (isRange && !this.state.variable('range') && !scope.lookupVariable('range').value)
          return this.call('range', [], args, scope);
        const isMacro = kindOf(of(callee)) === 'function';
        return isMacro ? run() : refuse(`a call of \`${nameOf(callee)}\``);
      }
      default:
        return super.evaluate(node, scope);
    }
  }

  /** Moves on to a tag, and renders it if it is an include. */
  private pass(place: Place, scope: Scope): Value {
    this.state.place = place;
    spend(0, place.end - place.start);
    const name = includeAt(place.source.text, place);
    if (name === undefined) return make('');
    const body = this.parsed.get(name) ?? parseTemplate(this.state.included(name), this.state);
    this.parsed.set(name, body);
    return this.renderFile(body, scope);
  }

  /** Jinja loops over more than lists, and gives each round a scope of its own. */
  private loop({ iterable, body, defaultBlock }: Node & { type: 'For' }, scope: Scope) {
    const select = iterable.type === 'SelectExpression' ? iterable : undefined;
    const items = apply('|list', [this.evaluate(select?.lhs ?? iterable, scope)]);
    if (itemsOf(items).some(({ kind }) => kind === 'generator')) refuse('a list of generators');
    const lhs = hook(() => items);
    const scoped = (nodes: Node[]) => [
      hook((outer) => make(this.renderBlock(nodes, new Environment(outer)))),
    ];
    const blocks = { body: scoped(body), defaultBlock: scoped(defaultBlock) };
    return { ...blocks, iterable: select ? { ...select, lhs } : lhs };
  }

  private binary({ operator, left, right }: Node & { type: 'BinaryExpression' }, scope: Scope) {
    const { value: sign, depth } = operator;
    const before = left.type === 'BinaryExpression' ? left.operator : undefined;
    if (COMPARISON.test(sign) && COMPARISON.test(before?.value ?? ''))
      refuse('a chain of comparisons (join them with `and`)');
    const first = this.evaluate(left, scope);
    const isSum = before?.depth === depth && /^[-+]$/.test(before?.value ?? '');
    if (sign === '~' && isSum && kindOf(first) !== 'text')
      throw new Error('Jinja does ~ before + and -, so the sum needs parentheses.');
    const operands = [first, this.evaluate(right, scope)];
    return sign === 'not in' ? make(!isTrue(apply('in', operands))) : apply(sign, operands);
  }

  private member(node: Node & { type: 'MemberExpression' }, scope: Scope): Value {
    const { property } = node;
    const object = this.evaluate(node.object, scope);
    // The whole path says more than its first name does.
    if (kindOf(object) === 'undefined') throw new Error(`\`${nameOf(node)}\` has no value.`);
    if (property.type === 'SliceExpression') {
      const endOf = (end?: Node) => (end ? this.evaluate(end, scope) : make(null));
      return apply('[:]', [object, ...[property.start, property.stop, property.step].map(endOf)]);
    }
    const isDotted = !node.computed && property.type === 'Identifier';
    if (isDotted && METHODS.test(property.value))
      refuse(`a method with no call (for a key, write x["${property.value}"])`);
    const key = isDotted ? make(property.value) : this.evaluate(property, scope);
    const found = apply('[]', [object, key]);
    return kindOf(found) === 'undefined'
      ? this.missing(`${nameOf(node.object)}.${key.value}`)
      : found;
  }

  private call(name: string, before: Value[], args: Node[], scope: Scope): Value {
    const values = args.map((arg) => this.evaluate('key' in arg ? arg.value : arg, scope));
    const keywords = [...before, ...args].map((arg) => ('key' in arg ? arg.key.value : ''));
    return apply(name, [...before, ...values], keywords);
  }

  private missing(name: string): Value {
    const { place, unfilled, outputs } = this.state;
    const onPrint = () => unfilled.push({ name, place, offset: outputs[0].length });
    return Object.assign(make(undefined), { missing: { name, onPrint } });
  }
}

function nameOf(node: Node): string {
  if (node.type === 'MemberExpression') return `${nameOf(node.object)}.${nameOf(node.property)}`;
  return /^(Identifier|String|Integer)/.test(node.type) && 'value' in node ? `${node.value}` : '…';
}
