import type { Tree } from '@lezer/common';
import { parser } from '@lezer/python';
import { OR_COMMAND } from './part';
import { CONTROLS, PYTHON_SPACE, type Step, trimming } from './steps';
import {
  above,
  type Binding,
  childrenOf,
  codeOf,
  type Entry,
  type Expr,
  functionOf,
  itemsOf,
  type Language,
  listExprOf,
  type Node,
  negativeOf,
  numbered,
  originalName,
  partsOf,
  plainText,
  sumOf,
  syntaxError,
  UNKNOWN,
  Unreadable,
} from './syntax';

const ESCAPE = /\\(?:[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|N\{[^}\n]*\}|[^{}])/;
const SIMPLE: Record<string, string> = {
  ...CONTROLS,
  a: '\x07',
  '\n': '',
  '\\': '\\',
  '"': '"',
  "'": "'",
};
const WITH_ITEMS = /\bwith \(((?:(?!:\n).){1,2000}?)\):(?=\n)/gs;
const SCOPE = /^(?:Script|FunctionDefinition|ClassDefinition|LambdaExpression)$/;

/** Versions of Python differ on other white space, and all widen tabs. */
const CLEANDOC: Step[] = [
  { kind: 'without', chars: PYTHON_SPACE.replace(/[ \n]/g, ''), by: 'cleandoc' },
  { kind: 'cleandoc' },
  ...trimming('\n'),
];

export const PYTHON: Language = {
  syntax: 'python',
  parse,
  comment: '#',
  exprOf,
  bindingsOf,
  trims: {
    strip: trimming(PYTHON_SPACE),
    lstrip: trimming(PYTHON_SPACE).slice(0, 1),
    rstrip: trimming(PYTHON_SPACE).slice(1),
  },
  dedents: { 'textwrap.dedent': [{ kind: 'textwrap' }], 'inspect.cleandoc': CLEANDOC },
};

/**
 * The parser fails on a bare `yield` and on the items of a `with` in parentheses, and then misreads
 * the statements that follow. So it gets them in a form that it knows, at the same offsets.
 */
function parse(source: string): Tree {
  const known = source
    .replace(/yield(?=[ \t]*(?:[#)\n]|$))/g, 'Yield')
    .replace(WITH_ITEMS, (all, items: string) =>
      /^\n.*\n *$|^[^()]*$/s.test(items) && !/#|"""|'''/.test(items)
        ? `with  ${items.replace(/,(?=\s*$)|\n/g, ' ')} :`
        : all,
    );
  return parser.parse(known);
}

function exprOf(node: Node, source: string): Expr {
  const children = childrenOf(node);
  const [first, second, third] = children;
  switch (node.name) {
    case 'String':
    case 'FormatString':
      return quoted(node, source);
    case 'Number': {
      const code = codeOf(node, source).replaceAll('_', '');
      if (/^(?:0|[1-9]\d*)$/.test(code)) return { kind: 'number', text: code };
      const text = Number.isInteger(+code) ? `${+code}.0` : String(+code);
      return /^\d{1,15}\.\d{1,4}$/.test(code) ? { kind: 'number', text } : UNKNOWN;
    }
    case 'VariableName':
      return { kind: 'name', name: codeOf(node, source) };
    case 'ContinuedString':
      return { kind: 'sum', items: children };
    case 'BinaryExpression':
      return sumOf(node, source);
    case 'UnaryExpression':
      return negativeOf(node, source, exprOf);
    case 'ParenthesizedExpression':
      return second && children.length === 3 ? { kind: 'group', of: second } : UNKNOWN;
    case 'ArrayExpression':
    case 'TupleExpression':
      return listExprOf(node);
    case 'MemberExpression': {
      const [, index, close] = childrenOf(second);
      const computed = index && close?.name === ']' ? plainText(exprOf(index, source)) : undefined;
      return first
        ? { kind: 'member', of: first, key: third ? codeOf(third, source) : computed }
        : UNKNOWN;
    }
    case 'DictionaryExpression':
      return {
        kind: 'object',
        entries: entriesOf(itemsOf(node), (key) => plainText(exprOf(key, source))),
      };
    case 'CallExpression': {
      const items = itemsOf(second);
      const isNamed = ([, sign]: Node[]) => sign && codeOf(sign, source) !== ':=';
      const entries = entriesOf(items.filter(isNamed), (key) => codeOf(key, source));
      const args = items.filter((item) => !isNamed(item)).flatMap((item) => item.slice(-1));
      return first ? { kind: 'call', callee: first, args, entries } : UNKNOWN;
    }
    case 'FunctionDefinition':
      return functionOf(node.getChild('Body'));
    case 'LambdaExpression':
      return { kind: 'function', result: children.at(-1) };
    default:
      return UNKNOWN;
  }
}

function entriesOf(items: Node[][], keyFor: (key: Node) => string | undefined): Entry[] {
  return items.flatMap(([at, , value, more]) =>
    at ? [{ at, value: value ?? at, key: value && !more ? keyFor(at) : undefined }] : [],
  );
}

function quoted(node: Node, source: string): Expr {
  const [open = '', prefix = '', quote = ''] =
    /^(\w*)("""|'''|"|')/.exec(codeOf(node, source)) ?? [];
  if (!open || /[bt]/i.test(prefix)) return UNKNOWN;
  const [raw, isFormat] = [/r/i.test(prefix), /f/i.test(prefix)];
  const inside = { from: node.from + open.length, to: node.to - quote.length };
  // The parser lets a string pass that is never closed.
  const rest = source.slice(inside.from, node.to).replace(/\\./gs, '');
  if (!rest.endsWith(quote)) throw syntaxError(source, node);
  const slots = node.getChildren('FormatReplacement').map((slot) => {
    const [, value, close] = childrenOf(slot);
    return { slot, value: close?.name === '}' ? value : undefined };
  });
  const special = `${raw ? '(?!)' : ESCAPE.source}${isFormat ? '|\\{\\{?|\\}\\}?' : ''}`;
  const parts = partsOf(source, inside, slots, RegExp(special, 'g'), (written, at) => {
    if (written === '{{' || written === '}}') return written.charAt(0);
    if (written.length === 1)
      throw new Unreadable(`This "${written}" of an f-string cannot be read.`, at);
    if (written.startsWith('\\N'))
      throw new Unreadable(`Write the character itself for ${written}, or ${OR_COMMAND}.`, at);
    return SIMPLE[written.slice(1)] ?? numbered(written, at) ?? written;
  });
  return { kind: 'string', open, raw: raw || undefined, braces: isFormat ? 1 : 0, parts };
}

/** The names and members in what stands left of `=`. */
function targetsIn(nodes: Node[]): Node[] {
  return nodes.flatMap((node) => {
    if (/^(?:VariableName|MemberExpression)$/.test(node.name)) return [node];
    return /^(?:Tuple|Array|Parenthesized)Expression$/.test(node.name)
      ? targetsIn(childrenOf(node))
      : [];
  });
}

function bindingsOf(node: Node, source: string): Binding[] {
  const bound = (targets: Node[], rest: Partial<Binding> = {}): Binding[] =>
    targets.map((target) => ({
      target,
      how: 'other',
      statement: node,
      scope: above(node, SCOPE),
      ...rest,
    }));
  const upTo = (nodes: Node[], name: string) =>
    nodes.slice(
      0,
      nodes.findIndex((n) => n.name === name),
    );
  switch (node.name) {
    case 'AssignStatement': {
      const sides: Node[][] = [[]];
      for (const child of childrenOf(node)) {
        if (child.name === 'AssignOp') sides.push([]);
        else if (child.name !== 'TypeDef') sides.at(-1)?.push(child);
      }
      const [value, more] = sides.pop() ?? [];
      return sides.flatMap((side) =>
        bound(
          targetsIn(side),
          more || side.length > 1 || targetsIn(side)[0] !== side[0] ? {} : { how: 'set', value },
        ),
      );
    }
    case 'UpdateStatement': {
      const [target, operator, value, more] = childrenOf(node);
      const adds = operator && codeOf(operator, source) === '+=' && !more;
      return bound(target ? [target] : [], adds ? { how: 'add', value } : {});
    }
    case 'FunctionDefinition':
    case 'ClassDefinition':
      return bound(node.getChildren('VariableName'), { how: 'set', value: node });
    case 'ParamList':
      return bound(
        node.getChildren('VariableName').filter((name) => name.prevSibling?.name !== 'AssignOp'),
      );
    case 'ImportStatement': {
      const names = node.getChildren('VariableName');
      const [, module, list = ''] =
        /^(?:from\s*(\S+)\s+)?import\b(.*)/s.exec(codeOf(node, source)) ?? [];
      const first = node.to - list.length;
      if (node.lastChild?.name === '*') return bound([node.lastChild], { imported: module });
      return names
        .filter(
          (name) =>
            name.from >= first && name.nextSibling?.name !== 'as' && name.prevSibling?.name !== '.',
        )
        .flatMap((name) =>
          bound([name], { imported: `${module ? `${module}.` : ''}${originalName(name, source)}` }),
        );
    }
    case 'ScopeStatement': {
      // The function may assign the name at any time, in whichever scope has it.
      const outer: Binding[] = [];
      for (let scope = above(node, SCOPE); scope; scope = above(scope, SCOPE))
        outer.push(...bound(node.getChildren('VariableName'), { scope }));
      return outer;
    }
    case 'for': {
      const { parent } = node;
      const rest = childrenOf(parent).filter(({ from }) => from > node.from);
      const isLoop = parent?.name === 'ForStatement';
      return bound(targetsIn(upTo(rest, 'in')), isLoop || !parent ? {} : { scope: parent });
    }
    case 'as':
      return node.nextSibling && node.parent?.name !== 'ImportStatement'
        ? bound(targetsIn([node.nextSibling]))
        : [];
    case 'AssignOp':
      return node.prevSibling && codeOf(node, source) === ':=' ? bound([node.prevSibling]) : [];
    case 'DeleteStatement':
    case 'CapturePattern':
      return bound(targetsIn(childrenOf(node)));
    default:
      return [];
  }
}
