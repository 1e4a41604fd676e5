import { parser } from '@lezer/javascript';
import type { Literal } from './pieces';
import { CONTROLS, JS_SPACE, type Step, trimming } from './steps';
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
  UNKNOWN,
  Unreadable,
  within,
} from './syntax';

const ESCAPE =
  /\\(?:[0-3][0-7]{0,2}|[4-7][0-7]?|x[\da-fA-F]{2}|u[\da-fA-F]{4}|u\{[\da-fA-F]+\}|.)/gsu;
/** The dedent package reads these before it takes the margin off, and others afterwards. */
const EARLY_ESCAPE = /\\(?:\n[ \t]*|[`${])/g;
const FUNCTION =
  /^(?:Script|Function(?:Declaration|Expression)|ArrowFunction|MethodDeclaration|Property)$/;
const BLOCK = /^(?:Script|Block|SwitchBody|ForStatement|ClassBody)$/;

const TRIM = trimming(JS_SPACE);
const DEDENT: Step[] = [{ kind: 'dedent' }, ...TRIM];
const TS_DEDENT: Step[] = [{ kind: 'ts-dedent' }];

export function javascript(file: string): Language {
  const dialect = /\.tsx$/i.test(file) ? 'ts jsx' : /ts$/i.test(file) ? 'ts' : 'jsx';
  const [start, end] = [TRIM.slice(0, 1), TRIM.slice(1)];
  return {
    syntax: 'js',
    parse: (source) => parser.configure({ dialect }).parse(source),
    comment: '//',
    exprOf,
    bindingsOf,
    trims: { trim: TRIM, trimStart: start, trimLeft: start, trimEnd: end, trimRight: end },
    dedents: {
      dedent: DEDENT,
      'dedent.default': DEDENT,
      'ts-dedent': TS_DEDENT,
      'ts-dedent.default': TS_DEDENT,
      'ts-dedent.dedent': TS_DEDENT,
    },
  };
}

function exprOf(node: Node, source: string, raw?: Literal['raw']): Expr {
  const children = childrenOf(node);
  const [first, second, third] = children;
  const last = children.at(-1);
  const group = (of?: Node): Expr => (of ? { kind: 'group', of } : UNKNOWN);
  switch (node.name) {
    case 'String':
    case 'TemplateString':
      return quoted(node, source, raw);
    case 'Number': {
      const code = codeOf(node, source).replaceAll('_', '');
      return /^0\d|n$/.test(code) ? UNKNOWN : { kind: 'number', text: String(Number(code)) };
    }
    case 'VariableName':
    case 'VariableDefinition':
    case 'PropertyDefinition':
    case 'this':
      return { kind: 'name', name: codeOf(node, source) };
    case 'BinaryExpression':
      return /^(?:as|satisfies)$/.test(second?.name ?? '') ? group(first) : sumOf(node, source);
    case 'UnaryExpression':
      return negativeOf(node, source, exprOf);
    case 'ParenthesizedExpression':
      return group(second);
    case 'PrefixCast':
      return group(last);
    case 'PostfixExpression':
      return group(second?.name === 'LogicOp' ? first : undefined);
    case 'InstantiationExpression':
      return group(first);
    case 'AwaitExpression':
      return group(second);
    case 'ArrayExpression':
      return listExprOf(node);
    case 'MemberExpression': {
      const index = last?.name === ']' ? children.at(-2) : undefined;
      const key = index ? plainText(exprOf(index, source)) : last && codeOf(last, source);
      return first ? { kind: 'member', of: first, key } : UNKNOWN;
    }
    case 'ObjectExpression':
      return {
        kind: 'object',
        entries: node.getChildren('Property').map((p) => entryOf(p, source)),
      };
    case 'CallExpression':
    case 'NewExpression': {
      const callee = node.name === 'NewExpression' ? second : first;
      const items = itemsOf(node.getChild('ArgList'));
      const args = items.flatMap((item) => item.slice(0, 1));
      return callee ? { kind: 'call', callee, args, entries: [] } : UNKNOWN;
    }
    case 'TaggedTemplateExpression':
      return first && second && !third
        ? { kind: 'tagged', callee: first, template: second }
        : UNKNOWN;
    case 'ArrowFunction':
    case 'FunctionDeclaration':
    case 'FunctionExpression':
    case 'MethodDeclaration':
    case 'Property':
      if (last?.name === 'Block') return functionOf(last);
      return node.name === 'ArrowFunction' ? { kind: 'function', result: last } : UNKNOWN;
    default:
      return UNKNOWN;
  }
}

function entryOf(property: Node, source: string): Entry {
  const children = childrenOf(property);
  const at = property.getChild('PropertyDefinition') ?? children[0] ?? property;
  const key = at.name === 'PropertyDefinition' ? codeOf(at, source) : plainText(exprOf(at, source));
  return { key, at, value: property.getChild('ParamList') ? property : (children.at(-1) ?? at) };
}

function quoted(node: Node, source: string, raw?: Literal['raw']): Expr {
  const slots = node
    .getChildren('Interpolation')
    .map((slot) => ({ slot, value: childrenOf(slot)[1] }));
  const special = raw === 'tag' ? EARLY_ESCAPE : raw ? /(?!)/g : ESCAPE;
  const inside = { from: node.from + 1, to: node.to - 1 };
  const parts = partsOf(source, inside, slots, special, (written, at) => {
    const rest = written.slice(1);
    // The package would join the backslash before this to the next line, and read the two again.
    if (raw && rest.startsWith('\n') && source[at.from - 1] === '\\')
      throw new Unreadable('Under dedent, two backslashes cannot end a line.', at);
    if (/^[\n\u2028\u2029]/.test(rest)) return '';
    return CONTROLS[rest] ?? (rest === 'U' ? rest : numbered(written, at)) ?? rest;
  });
  return { kind: 'string', open: source.charAt(node.from), raw, braces: 0, parts };
}

const namesIn = (node: Node) =>
  /Pattern$|^ParamList$/.test(node.name)
    ? within(node, /^(?:VariableDefinition|MemberExpression)$/)
    : [node];

function bindingsOf(node: Node, source: string): Binding[] {
  const bound = (targets: (Node | undefined)[], rest: Partial<Binding>): Binding[] =>
    targets.flatMap((target) =>
      target ? [{ target, how: 'other', statement: node, ...rest }] : [],
    );
  const definitions = () => within(node, /^VariableDefinition$/);
  switch (node.name) {
    case 'VariableDeclaration':
    case 'ForOfSpec':
    case 'ForInSpec': {
      const children = childrenOf(node);
      const declares = children.some(({ name }) => /^(?:const|let|var|using)$/.test(name));
      const scope = declares ? above(node, node.getChild('var') ? FUNCTION : BLOCK) : undefined;
      const module = (value?: Node) =>
        value &&
        /^require\(["']([\w-]+)["']\)(\.\w+)?$/.exec(codeOf(value, source))?.slice(1).join('');
      return children.flatMap((child, at) => {
        if (!/^(?:VariableDefinition|\w+Pattern)$/.test(child.name) && (declares || at !== 1))
          return [];
        const equals = at + (children[at + 1]?.name === 'TypeAnnotation' ? 2 : 1);
        const value = children[equals]?.name === 'Equals' ? children[equals + 1] : undefined;
        const imported = module(value);
        if (child.name === 'VariableDefinition' && value)
          return bound([child], imported ? { scope, imported } : { scope, how: 'set', value });
        return namesIn(child).flatMap((name) => {
          const key = codeOf(name.parent?.firstChild ?? name, source);
          return bound([name], { scope, imported: imported && `${imported}.${key}` });
        });
      });
    }
    case 'AssignmentExpression': {
      const [target, operator, value] = childrenOf(node);
      const sign = operator && codeOf(operator, source);
      const how = sign === '+=' ? 'add' : sign === '=' ? 'set' : 'other';
      if (!target || target.name.endsWith('Pattern'))
        return bound(target ? namesIn(target) : [], {});
      const statement = node.parent?.name === 'ExpressionStatement' ? node.parent : node;
      return bound([target], { how, value, statement });
    }
    case 'PostfixExpression':
    case 'UnaryExpression': {
      const children = childrenOf(node);
      const changes = (child: Node) =>
        child.to - child.from < 7 && /^(?:\+\+|--|delete)$/.test(codeOf(child, source));
      return children.some(changes)
        ? bound(
            children.filter((child) => !changes(child)),
            {},
          )
        : [];
    }
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return bound(node.getChildren('VariableDefinition'), {
        how: 'set',
        value: node,
        scope: above(node, BLOCK),
      });
    case 'PropertyDeclaration':
    case 'MethodDeclaration': {
      const value = node.name === 'MethodDeclaration' ? node : node.getChild('Equals')?.nextSibling;
      return value
        ? bound(node.getChildren('PropertyDefinition').slice(0, 1), {
            how: 'set',
            value,
            scope: above(node, BLOCK),
          })
        : [];
    }
    case 'ParamList':
      return bound(definitions(), { scope: node.parent ?? undefined });
    case 'FunctionExpression':
    case 'CatchClause':
      return bound(
        childrenOf(node)
          .filter(({ name }) => /Definition$|Pattern$/.test(name))
          .flatMap(namesIn),
        { scope: node },
      );
    case 'ImportDeclaration': {
      const module = codeOf(node.getChild('String') ?? node, source).slice(1, -1);
      return definitions().flatMap((name) => {
        const imported =
          name.parent?.name === 'ImportGroup' ? `${module}.${originalName(name, source)}` : module;
        return bound([name], { scope: above(node, BLOCK), imported });
      });
    }
    case 'ExportDeclaration': {
      const [, keyword, value] = childrenOf(node);
      return keyword?.name === 'default'
        ? bound([keyword], { how: 'set', value, scope: above(node, BLOCK) })
        : [];
    }
    default:
      return [];
  }
}
