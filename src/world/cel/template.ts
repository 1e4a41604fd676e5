import { asText } from '../../base/data/json';
import { SuiteFault } from '../fault';
import { compileExpression, type Expression, type Site } from './expression';
import { endOfExpression } from './scan';

const OPEN = '${{';
const CLOSE = '}}';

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
