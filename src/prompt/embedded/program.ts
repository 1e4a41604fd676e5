// What the names of a source file stand for, as far as that is certain without running it.
import type { Tree } from '@lezer/common';
import {
  type Binding,
  codeOf,
  type Entry,
  type Expr,
  keyOf,
  type Language,
  type Node,
  UNKNOWN,
  Unreadable,
} from './syntax';

export interface Program {
  source: string;
  language: Language;
  tree: Tree;
  /** By scope and name, in the order of the file. */
  bindings: Map<string, Binding[]>;
  /** `config.prompt` if that is assigned anywhere, and `config.*` if any member may be. */
  mutated: Set<string>;
  /** How often each member is assigned, by its whole path. */
  assigned: Map<string, number>;
  /** How often each name is used, as `name.` how often for a member, and as `join name` to be joined. */
  uses: Map<string, number>;
  errors: Node[];
  calls: Node[];
  sites: Site[];
}

/** A variable, or a key or an argument: something that can be named after the `#`. */
export interface Site {
  /** The functions and classes around it, then its variable, then its keys. */
  path: string[];
  /** How many of those are not keys. */
  owner: number;
  at: Node;
  value: Node;
  binding?: Binding;
  /** It is the content of a message whose role is `system`. */
  isSystem?: boolean;
  /** A later key or spread may replace it. */
  isUnsure?: boolean;
}

/** Each name is looked up through all that it is nested in. */
const MAX_NESTING = 1500;
const MUTATOR =
  /^(?:insert|pop|popitem|remove|clear|sort|reverse|update|unshift|shift|splice|fill)$/;
const SYSTEM_ROLE = /^["'`](?:system|developer)["'`]$/;
const CONTAINER = /^(?:Call|New|Object|Dictionary|Array|Tuple)Expression$/;

export const SYSTEM_WRAPPER =
  /(?:^|\.)(?:System|Developer)(?!Error|Exit)\w*(?:\.from_?[tT]emplate)?$|Message\.(?:from_)?system$/;

export function programOf(source: string, language: Language): Program {
  const tree = language.parse(source);
  let depth = 0;
  tree.iterate({
    enter() {
      if (++depth > MAX_NESTING) throw new RangeError('The tree is too deep.');
    },
    leave: () => void depth--,
  });
  const program: Program = {
    source,
    language,
    tree,
    bindings: new Map(),
    mutated: new Set(),
    assigned: new Map(),
    uses: new Map(),
    errors: [],
    calls: [],
    sites: [],
  };
  const assigned: Binding[] = [];
  const labels = new Map<string, Omit<Site, 'path' | 'owner'> & { key: string }>();
  const open: { node: string; site: Site }[] = [];
  const enter = (node: Node) => {
    if (node.type.isError) program.errors.push(node);
    if (node.name === 'VariableName') tally(program.uses, codeOf(node, source));
    if (node.name === 'MemberExpression' && node.firstChild?.name === 'VariableName')
      tally(program.uses, `${codeOf(node.firstChild, source)}.`);
    for (const binding of language.bindingsOf(node, source)) {
      const { target, value, scope, how } = binding;
      const member = target.name === 'MemberExpression' ? pathOf(program, target) : undefined;
      if (member) tally(program.assigned, member.join('.'));
      if (member) program.mutated.add(`${member[0]}.${member.at(-1)}`);
      else if (scope) declare(program, scope, binding);
      else assigned.push(binding);
      const key = member
        ? member.join('.').replace(/^(?:self|this|(?:module\.)?exports)\./, '')
        : codeOf(target, source);
      if (how === 'set' && value && !labels.has(keyOf(value)))
        labels.set(keyOf(value), { key, at: target, value, binding });
      else if (how === 'set' && value && value !== node)
        program.sites.push({
          path: [...(open.at(-1)?.site.path ?? []), key],
          owner: (open.at(-1)?.site.path.length ?? 0) + 1,
          at: target,
          value,
          binding,
        });
    }
    const label = labels.get(keyOf(node));
    // What a constructor passes on is named by its class.
    if (label && !/^(?:__init__|constructor)$/.test(label.key)) {
      const outer = open.at(-1)?.site;
      const path = [...(outer?.path ?? []), label.key];
      const site = { ...label, path, owner: label.binding ? path.length : (outer?.owner ?? 0) };
      program.sites.push(site);
      open.push({ node: keyOf(node), site });
    }
    if (CONTAINER.test(node.name))
      for (const inner of keyedIn(program, node)) labels.set(keyOf(inner.value), inner);
  };
  tree.iterate({
    enter: ({ node }) => enter(node),
    leave: ({ node }) => void (open.at(-1)?.node === keyOf(node) && open.pop()),
  });
  for (const binding of assigned) {
    const { target } = binding;
    declare(program, scopeOf(program, codeOf(target, source), target) ?? tree.topNode, binding);
  }
  return program;
}

export function tally<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

function declare({ bindings, source }: Program, scope: Node, binding: Binding): void {
  const key = `${keyOf(scope)} ${codeOf(binding.target, source)}`;
  const all = bindings.get(key) ?? [];
  all.push({ ...binding, scope });
  bindings.set(key, all);
}

/** For a look at code that need not be a prompt, where a string that cannot be read is no fault. */
export function glance({ language, source }: Program, node: Node): Expr {
  try {
    return language.exprOf(node, source);
  } catch (thrown) {
    if (thrown instanceof Unreadable) return UNKNOWN;
    throw thrown;
  }
}

function keyedIn(program: Program, node: Node) {
  const expr = glance(program, node);
  const code = (inner: Node) => codeOf(inner, program.source);
  const isRole = (inner?: Node) => inner?.name === 'String' && SYSTEM_ROLE.test(code(inner));
  if (expr.kind === 'list') {
    const isPair = expr.items.length === 2 && isRole(expr.items[0]);
    return expr.items.map((value, at) => ({
      key: String(at),
      at: value,
      value,
      isSystem: isPair && at === 1,
    }));
  }
  if (expr.kind !== 'object' && expr.kind !== 'call') return [];
  const callee = expr.kind === 'call' ? pathOf(program, expr.callee) : undefined;
  const [first] = expr.kind === 'call' ? expr.args : [];
  if (callee) program.calls.push(node);
  if (callee?.at(-1) === 'join') {
    const [list] = first && program.language.syntax === 'python' ? pathOf(program, first) : callee;
    tally(program.uses, `join ${list}`);
  }
  if (MUTATOR.test(callee?.at(-1) ?? '')) program.mutated.add(`${callee?.[0]}.*`);
  if (first && callee?.join('.') === 'Object.assign')
    program.mutated.add(`${pathOf(program, first)?.[0]}.*`);
  const wraps = SYSTEM_WRAPPER.test(callee?.join('.') ?? '');
  const isMessage = wraps || expr.entries.some(({ key, value }) => key === 'role' && isRole(value));
  const entries: Entry[] =
    wraps && first && first.name !== 'ObjectExpression'
      ? [{ key: 'content', at: first, value: first }]
      : expr.entries;
  const lastOf = new Map(entries.map(({ key }, at) => [key, at]));
  return entries.flatMap(({ key, at, value }, index) => {
    const isUnsure =
      expr.kind === 'object' && Math.max(lastOf.get(key) ?? 0, lastOf.get(undefined) ?? 0) > index;
    return key === undefined
      ? []
      : [{ key, at, value, isUnsure, isSystem: isMessage && key === 'content' }];
  });
}

/** `a.b["c"]` is a, b and c. A computed key is `*`, and so is a start that is no name. */
export function pathOf(program: Program, node: Node): string[] {
  const keys: string[] = [];
  for (let expr = glance(program, node); ; expr = glance(program, expr.of)) {
    if (expr.kind === 'member') keys.push(expr.key ?? '*');
    else if (expr.kind !== 'group')
      return [expr.kind === 'name' ? expr.name : '*', ...keys.reverse()];
  }
}

function scopeOf({ bindings }: Program, name: string, from: Node): Node | undefined {
  let inFunction = false;
  for (let scope = from.parent; scope; scope = scope.parent) {
    // The names of a class are not seen from its methods, nor in JavaScript from anywhere.
    const isHidden = scope.name === 'ClassBody' || (inFunction && scope.name === 'ClassDefinition');
    if (!isHidden && bindings.has(`${keyOf(scope)} ${name}`)) return scope;
    inFunction ||= /Function|Lambda|ClassDefinition/.test(scope.name);
  }
  return undefined;
}

export function bindingsIn(
  { bindings }: Program,
  scope: Node | undefined,
  name: string,
): Binding[] {
  return (scope && bindings.get(`${keyOf(scope)} ${name}`)) ?? [];
}

export function bindingsAt(program: Program, name: string, from: Node): Binding[] {
  return bindingsIn(program, scopeOf(program, name, from), name);
}

/**
 * The bindings whose values add up to a name's, or nothing if that depends on how the program
 * runs. `from` is where the name is used.
 */
export function settled(program: Program, all: Binding[], from?: Node): Binding[] | undefined {
  const [first, ...rest] = all;
  if (first?.how !== 'set' || !first.scope || rest.some(({ how }) => how !== 'add'))
    return undefined;
  const { scope } = first;
  const star = bindingsIn(program, scope, '*').at(-1);
  if (star && star.target.from > first.target.from) return undefined;
  const isStraight = ({ statement }: Binding) => {
    let block = statement.parent;
    while (block && /^(?:StatementGroup|ExportDeclaration|Body)$/.test(block.name))
      block = block.parent;
    return block && keyOf(block) === keyOf(scope);
  };
  // A class that may skip its assignment has the name of the module in its place.
  if ((rest.length > 0 || scope.name === 'ClassDefinition') && !all.every(isStraight))
    return undefined;
  if (!from) return all;
  const done = all.filter(({ value }) => value && value.to <= from.from);
  let inner = from.parent;
  while (inner && keyOf(inner) !== keyOf(scope) && !runsLater(inner)) inner = inner.parent;
  // A function runs at some time after it is defined.
  if (inner && keyOf(inner) !== keyOf(scope))
    return rest.length === 0 || done.length === all.length ? all : undefined;
  return done.length > 0 ? done : undefined;
}

const runsLater = (node: Node) =>
  /Function|Lambda|Method|PropertyDeclaration/.test(node.name) ||
  (node.name === 'Property' && node.getChild('ParamList'));

/** As in `textwrap.dedent`, whatever the file calls it. */
export function importedName(program: Program, node: Node): string | undefined {
  const [root = '', ...keys] = pathOf(program, node);
  const all = bindingsAt(program, root, node);
  const star = bindingsIn(program, program.tree.topNode, '*').at(-1)?.imported;
  if (all.length === 0) return [...(star && root !== 'str' ? [star] : []), root, ...keys].join('.');
  const { imported } = all[0] ?? {};
  return imported && all.every((other) => other.imported === imported)
    ? [imported, ...keys].join('.')
    : undefined;
}
