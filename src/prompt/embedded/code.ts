// Finds a prompt by its name in Python or JavaScript.
import { groupBy } from '../../base/data/collections';
import { locatorFor } from '../../base/text/finding';
import { excerpt, listOf } from '../../base/text/wording';
import {
  added,
  assignedBy,
  followed,
  formatted,
  isMutated,
  valuesOf,
  type Work,
  workOn,
} from './evaluate';
import { OR_COMMAND } from './part';
import {
  bindingsAt,
  bindingsIn,
  glance,
  type Program,
  pathOf,
  programOf,
  type Site,
  SYSTEM_WRAPPER,
  settled,
  tally,
} from './program';
import { dotted, embedder, isPromptKey, isPromptName, type Reader } from './reader';
import {
  above,
  codeOf,
  type Expr,
  keyOf,
  type Language,
  type Node,
  syntaxError,
  Unreadable,
  within,
} from './syntax';
import { formattedIn, templatesOf } from './uses';

const MAX_HOPS = 50;
const TEXT_NAME = /(?:prompt|instructions?|template|text)$/i;
const TEMPLATE = /Template(?:\.from_?[tT]emplate)?$/;
/** A schema that has a field for a prompt holds none. */
const DESCRIBES = /(?:\.describe\(|\bdescription ?[=:])\s*$/;

export function codeReader(file: string, source: string, language: Language): Reader {
  const program = programOf(source, language);
  const locate = locatorFor(file, source);
  const embed = embedder(file, source, locate);
  const named = namesIn(program);
  const { budget } = workOn(program);
  const isFormatted = formattedIn(program);
  return {
    read(name) {
      const sites = named.get(dotted(name));
      try {
        if (sites)
          return embed({ name, ...readSite(workOn(program, budget), name, sites, isFormatted) });
        const [binding] = bindingsIn(program, program.tree.topNode, name);
        if (binding) throw unknown(program, binding.target);
        if (program.errors[0]) throw syntaxError(program.source, program.errors[0]);
        return undefined;
      } catch (thrown) {
        if (!(thrown instanceof Unreadable)) throw thrown;
        return { problem: thrown.message, at: thrown.at && locate(thrown.at.from, thrown.at.to) };
      }
    },
    candidates() {
      const best = new Map<Site, string>();
      for (const [name, [site, other]] of named)
        if (site && (!other || other.binding) && !best.has(site) && isLikely(program, site))
          best.set(site, name);
      return [...best]
        .sort(([a], [b]) => Number(!a.binding) - Number(!b.binding))
        .map(([site, name]) => {
          const prose = proseIn(program, site);
          return {
            name,
            isPassed: isPassed(site),
            prose: prose && { start: prose.from, end: prose.to },
          };
        });
    },
    names: () => [...named.keys()],
  };
}

const isPassed = ({ binding, isSystem, path }: Site) =>
  !binding && (isSystem || isPromptKey(path.at(-1) ?? ''));

/** To all but an agent, a `prompt` is what the user says, or what a terminal asks. */
function isLikely({ source }: Program, site: Site): boolean {
  const key = site.path.at(-1) ?? '';
  if (site.binding || key !== 'prompt') return isPassed(site) || isPromptName(key);
  const call = above(site.at, /^(?:Call|New)Expression$/);
  const callee = call ? source.slice(call.from, call.getChild('ArgList')?.from) : '';
  return /agent|assistant/i.test(callee + site.path.slice(Math.max(0, site.owner - 1)).join());
}

/** The first literal of several words, at a place that is surely a prompt's. */
function proseIn(program: Program, site: Site): Node | undefined {
  const isNamed =
    /.prompt$|instructions?$/i.test(site.path.at(-1) ?? '') || site.path.at(-1) === 'PROMPT';
  if (!isPassed(site) && !isNamed) return undefined;
  try {
    const { node } = followed(workOn(program), site.value);
    const isProse = (one: Node) =>
      /\S\s+\S+\s+\S|[^\0-\u0dff]{12}/.test(codeOf(one, program.source)) &&
      !DESCRIBES.test(program.source.slice(Math.max(0, one.from - 60), one.from));
    // The strings of a function may be its documentation or its errors.
    if (/Function|Method|Class|^Property$/.test(node.name)) return undefined;
    return within(node, /^(?:Format|Template)?String$/).find(isProse);
  } catch (thrown) {
    if (thrown instanceof Unreadable) return undefined;
    throw thrown;
  }
}

/** Each name with what it may mean. The names of one site come in the order of preference. */
function namesIn(program: Program): Map<string, Site[]> {
  const { sites } = program;
  const grouped = (all: Site[], nameOf: (site: Site) => string[]) => {
    const groups = groupBy(all, (site) => nameOf(site).join('.'));
    groups.delete('');
    return groups;
  };
  const isText = ({ value }: Site) => !/^(?:Object|Dictionary|Array|Class)/.test(value.name);
  const full = grouped(sites, ({ path }) => path);
  const local = grouped(sites, ({ path, owner }) => path.slice(Math.max(0, owner - 1)));
  // A variable or a function also names the one prompt that is passed in it, the system's first.
  const owned = grouped(
    sites.filter((site) => isPassed(site) && isText(site)),
    ({ path, owner }) => path.slice(0, owner),
  );
  const inside = (site: Site) => {
    // What `PROMPT = render(instructions=…)` gives is not its argument, and a branch may not be taken.
    const isMade =
      (TEXT_NAME.test(site.path.at(-1) ?? '') &&
        !/^(?:Object|Dictionary|Array|New)/.test(site.value.name)) ||
      site.value.name === 'ConditionalExpression' ||
      glance(program, site.value).kind === 'sum';
    const all =
      site.binding && !isMade && full.get(site.path.join('.'))?.length === 1
        ? (owned.get(site.path.join('.')) ?? [])
        : [];
    const system = all.filter(({ path }) => path.at(-1) !== 'prompt');
    const rest = system.length > 0 ? system : all;
    const depth = rest.reduce((least, { path }) => Math.min(least, path.length), Infinity);
    return rest.length > 0 ? rest.filter(({ path }) => path.length === depth) : [site];
  };
  const named = new Map<string, Site[]>();
  for (const [name, all] of [...full, ...local]) {
    if (named.has(name)) continue;
    const [first] = all;
    const owners = (first && full.get(first.path.slice(0, first.owner).join('.'))) ?? [];
    const isReassigned = all.length === 1 && owners.length > 1;
    named.set(name, isReassigned ? owners : all.flatMap(inside));
    if ((all.length > 1 || isReassigned) && full.has(name))
      for (const [at, site] of all.entries())
        if (!site.binding) named.set(`${name}@${at + 1}`, [site]);
  }
  return named;
}

function unknown(program: Program, node: Node): Unreadable {
  const code = excerpt(codeOf(node, program.source), 60);
  const all = bindingsAt(program, code, node);
  const cause = all[0]?.imported
    ? 'comes from another file. Name it there'
    : all.length > 1
      ? 'is assigned more than once, so only the running program knows it. Give the text a name of its own'
      : 'is not a string that can be known without running the program. Name a string';
  return new Unreadable(`"${code}" ${cause}, or ${OR_COMMAND}.`, node);
}

function readSite(
  work: Work,
  name: string,
  sites: Site[],
  isFormatted: ReturnType<typeof formattedIn>,
) {
  const { program } = work;
  const [site, other] = sites;
  if (!site) throw new Unreadable(`"${name}" is empty.`);
  const paths = sites.map(({ path }) => path.join('.'));
  if (other && (paths[0] !== paths[1] || !other.binding)) {
    const choices = paths.map((path, at) =>
      paths.every((one) => one === path) ? `${path}@${at + 1}` : path,
    );
    throw new Unreadable(`"${name}" may mean ${listOf(choices, 'or')}. Name one of them.`, site.at);
  }
  const { binding, path, owner, value } = site;
  const isMember = site.at.name === 'MemberExpression';
  const owners = [
    ...path.slice(0, owner).slice(-2),
    ...(binding && owner > 1 ? ['self', 'this', 'cls'] : []),
  ];
  const mayChange = !isMember && (!binding || /^Class/.test(binding.scope?.name ?? ''));
  if (
    other ||
    site.isUnsure ||
    (isMember && program.assigned.get(pathOf(program, site.at).join('.')) !== 1) ||
    (mayChange && isMutated(program, owners, path.at(-1) ?? ''))
  )
    throw new Unreadable(
      `"${name}" may be given another value while the program runs. Give the text a name of its own, or ${OR_COMMAND}.`,
      (other ?? site).at,
    );
  const variable = codeOf(site.at, program.source);
  const all = binding?.scope
    ? bindingsIn(program, binding.scope, variable)
    : bindingsAt(program, variable, site.at);
  let nodes = binding && !isMember ? assignedBy(work, settled(program, all)) : [value];
  work.read.push(above(value, /Statement$|Declaration$/) ?? value);
  const keys = [site.at];
  let last = site.at;
  let isTemplate = isFormatted(value, binding && path.at(-1));
  for (let hops = 0; nodes?.length === 1 && nodes[0] && hops < MAX_HOPS; hops++) {
    last = nodes[0];
    const expr = glance(program, last);
    const [template] =
      expr.kind === 'call' && TEMPLATE.test(pathOf(program, expr.callee).join('.'))
        ? templatesOf(work, last)
        : [];
    const inner =
      expr.kind === 'function'
        ? expr.result
        : expr.kind === 'group'
          ? expr.of
          : (template ?? unwrapped(work, expr, keys));
    isTemplate ||= !!template;
    const next = inner ? [inner] : valuesOf(work, last);
    if (!next) break;
    const declared = expr.kind === 'name' && bindingsAt(program, expr.name, last)[0]?.target;
    if (declared) keys.unshift(declared);
    nodes = next;
  }
  checkSyntax(work);
  let pieces = added(work, nodes);
  checkSyntax(work);
  if (
    !pieces ||
    pieces.isNumber ||
    (pieces.some(({ hole }) => hole) && pieces.every(({ hole, text }) => hole || !text.trim()))
  )
    throw unknown(program, /^(?:Function|Class)De/.test(last.name) ? site.at : last);
  if (isTemplate) pieces = formatted(work, last, pieces);
  // An edit to a constant that the prompt has twice would show twice.
  const counts = new Map<number | undefined, number>();
  for (const start of work.starts) tally(counts, start);
  for (const piece of pieces)
    if (counts.get(work.starts[piece.literal ?? -1]) !== 1) delete piece.literal;
  const lineStart = program.source.lastIndexOf('\n', keys[0]?.from) + 1;
  const host = program.tree.resolveInner(lineStart, 0);
  const inText = /String|Comment|JSX(?:Text|Element)/.test(host.name);
  return {
    pieces,
    literals: work.literals,
    steps: work.steps,
    formatted: work.formatted,
    keys,
    comment: inText ? undefined : program.language.comment,
  };
}

/**
 * The parser also fails on some valid code. So an error in an earlier statement counts only if it
 * leaves a bracket or a quote open, which changes how all that follows is read.
 */
function checkSyntax({ program, read: all }: Work): void {
  const read = [...new Map(all.map((node) => [keyOf(node), node])).values()];
  const end = read.reduce((most, { to }) => Math.max(most, to), 0);
  let checked = 0;
  const spoils = (error: Node) => {
    if (read.some(({ from, to }) => error.to >= from && error.from <= to)) return true;
    if (error.from > end || error.from < checked) return false;
    if (/^(?:Template)?String$/.test(error.parent?.name ?? '')) return true;
    let top = error;
    while (top.parent?.parent) top = top.parent;
    checked = top.to;
    const bare = codeOf(top, program.source).replace(
      /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?:#|\/\/).*/g,
      '',
    );
    return top.to > end ? false : bare.split(/[([{]/).length > bare.split(/[)\]}]/).length;
  };
  const error = program.errors.find(spoils);
  if (!error) return;
  const unclosed = [error.parent, error.prevSibling].find((node) => node?.name.endsWith('String'));
  throw syntaxError(program.source, unclosed ?? error);
}

/** The string that a call such as `SystemMessage("…")` only wraps, or a list of one block of text. */
function unwrapped({ program }: Work, expr: Expr, names: Node[]): Node | undefined {
  if (expr.kind === 'list') {
    const [first, more] = expr.items.map((item) => glance(program, item));
    const mayGrow = names.some((name) => program.uses.has(`${codeOf(name, program.source)}.`));
    if (first?.kind !== 'object' || more || mayGrow) return undefined;
    return first.entries.find(({ key }) => key === 'text')?.value;
  }
  if (expr.kind !== 'call' || expr.args.length + expr.entries.length !== 1) return undefined;
  const name = pathOf(program, expr.callee).join('.');
  const wraps = SYSTEM_WRAPPER.test(name) || TEMPLATE.test(name);
  const inner = expr.args[0] ?? expr.entries[0]?.value;
  const object = inner && glance(program, inner);
  if (object?.kind !== 'object') return wraps ? inner : undefined;
  return wraps && object.entries.length === 1 ? object.entries[0]?.value : undefined;
}
