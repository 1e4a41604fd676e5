import { asText, type Json, MAX_DEPTH, type Path, showJson, TOO_DEEP } from '../../base/data/json';
import type { Location } from '../../base/text/finding';
import { suggestion } from '../../base/text/suggest';
import { excerpt, messageOf, sentence } from '../../base/text/wording';
import { SuiteFault } from '../fault';
import { environmentWith, toJson } from './environment';
import { metered } from './meter';
import { relax } from './relax';
import { endOfExpression } from './scan';

const MAX_CHARACTERS = 20_000;
const OPEN = '${{';
const CLOSE = '}}';

/** The values of an expression's variables. A getter is only read if the expression needs it. */
export type Scope = Readonly<Record<string, unknown>>;
export type Expression<Value = Json> = (scope: Scope) => Value;

/** Where an expression was written, and which variables it may use there. */
export interface Site {
  location: Location;
  names: readonly string[];
}

/** The result stays a CEL value, so that a date or an int is still one in the next expression. */
export function compileCel(source: string, site: Site): Expression<unknown> {
  const evaluate = guarded(site, `"${excerpt(source, 80)}" is not valid CEL`, () => {
    if (source.length > MAX_CHARACTERS) {
      const max = MAX_CHARACTERS.toLocaleString('en');
      throw new Error(`It is longer than ${max} characters, which is the limit`);
    }
    const environment = environmentWith(site.names);
    const parsed = environment.parse(relax(environment.parse(source).ast));
    const { error } = parsed.check();
    if (error) throw error;
    return parsed;
  });
  const failed = `"${excerpt(source, 80)}" failed`;
  return (scope) => guarded(site, failed, () => evaluate(scope));
}

/** Compiling and evaluating both throw a `SuiteFault` that points at the expression. */
export function compileExpression(source: string, site: Site): Expression {
  const evaluate = compileCel(source, site);
  const failed = `"${excerpt(source, 80)}" failed`;
  return (scope) => guarded(site, failed, () => toJson(evaluate(scope)));
}

export function compileCondition(source: string, site: Site): Expression<boolean> {
  const evaluate = compileExpression(bare(source), site);
  return (scope) => {
    const value = evaluate(scope);
    if (typeof value === 'boolean') return value;
    const gave = excerpt(showJson(value), 60);
    throw new SuiteFault(site.location, `A condition must be true or false, but this is ${gave}.`);
  };
}

/** Conditions are bare CEL, but wrapping one in `${{ }}` is a harmless habit. */
export function bare(source: string): string {
  return /^\s*\$\{\{((?:(?!\$\{\{).)*)\}\}\s*$/s.exec(source)?.[1] ?? source;
}

/** Meters `work`, and makes a fault of the suite from whatever it throws. */
function guarded<T>({ location, names }: Site, lead: string, work: () => T): T {
  try {
    return metered(work);
  } catch (thrown) {
    if (thrown instanceof SuiteFault) throw thrown;
    const cause = causeOf(thrown);
    const [, unknown] = /^Unknown variable: (\w+)/.exec(cause) ?? [];
    const advice = unknown ? ` ${suggestion(unknown, names)}` : '';
    throw new SuiteFault(location, `${lead}. ${sentence(cause)}${advice}`);
  }
}

function causeOf(thrown: unknown): string {
  // The library's later lines draw the rewritten expression, which the user never wrote.
  const [first = ''] = messageOf(thrown).split('\n');
  if (/^(Exceeded maxDepth|Maximum call stack)/.test(first)) return TOO_DEEP;
  return first.replace(/\._(?=(join|matches)\()/, '.');
}

/** Text with `${{ }}` in it. A lone `${{ }}` keeps the type of its value. */
export function compileTemplate(text: string, site: Site): Expression {
  const parts: (string | Expression)[] = [];
  let from = 0;
  for (let open = text.indexOf(OPEN); open >= 0; open = text.indexOf(OPEN, from)) {
    const start = open + OPEN.length;
    const balanced = endOfExpression(text, start);
    // With its brackets out of balance, the expression's own error is the more useful one.
    const end =
      balanced >= 0 && text.startsWith(CLOSE, balanced) ? balanced : text.indexOf(CLOSE, start);
    if (end < 0) throw new SuiteFault(site.location, `This ${OPEN} is never closed with ${CLOSE}.`);
    parts.push(text.slice(from, open), compileExpression(text.slice(start, end).trim(), site));
    from = end + CLOSE.length;
  }
  parts.push(text.slice(from));

  const [only, ...others] = parts.filter((part) => typeof part !== 'string' || part.trim());
  if (typeof only === 'function' && others.length === 0) return only;
  return (scope) =>
    parts.map((part) => (typeof part === 'string' ? part : asText(part(scope)))).join('');
}

/** Compiles `orders[args.id].status`: names joined by dots, and CEL in square brackets. */
export function compilePath(source: string, site: Site): Expression<Path> {
  const keys = splitPath(source, site).map((part): Expression<string | number> => {
    if ('name' in part) return () => part.name;
    const evaluate = compileExpression(part.cel, site);
    return (scope) => {
      const key = evaluate(scope);
      if (typeof key === 'string' || typeof key === 'number') return key;
      const message = `[${part.cel}] must give a text or a number, but it is ${showJson(key)}.`;
      throw new SuiteFault(site.location, message);
    };
  });
  return (scope) => keys.map((key) => key(scope));
}

/** Reads a path of `compare`, in which `*` or `[*]` is any one key or index. */
export function parsePattern(source: string, site: Site): Path {
  return compilePath(source.replaceAll('[*]', '.*'), site)({});
}

function splitPath(source: string, site: Site): ({ name: string } | { cel: string })[] {
  const parts: ReturnType<typeof splitPath> = [];
  let rest = source.startsWith('[') ? source : `.${source}`;
  while (rest) {
    if (parts.length === MAX_DEPTH) throw new SuiteFault(site.location, TOO_DEEP);
    const [dotted, name] = /^\.([^.[\]{}]+)/.exec(rest) ?? [];
    const end = rest.startsWith('[') ? endOfExpression(rest, 1) : -1;
    if (dotted && name) parts.push({ name: name.trim() });
    else if (rest[end] === ']') parts.push({ cel: rest.slice(1, end) });
    else {
      const message = `"${source}" is not a path. Write it like orders[args.order_id].status.`;
      throw new SuiteFault(site.location, message);
    }
    rest = rest.slice(dotted?.length ?? end + 1);
  }
  return parts;
}
