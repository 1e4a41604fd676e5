import { type Path, showJson } from '../../base/data/json';
import { MAX_DEPTH, TOO_DEEP } from '../../base/data/nesting';
import { SuiteFault } from '../fault';
import { compileExpression, type Expression, type Site } from './expression';
import { endOfExpression } from './scan';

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
