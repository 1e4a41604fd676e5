import type { ASTNode } from '@marcbachmann/cel-js';

/**
 * Rewrites an expression where standard CEL would surprise someone who is describing a shop.
 * The library lets functions be added but not its built-ins be replaced, hence a rewrite:
 * arithmetic drops binary noise, equality has grading's tolerance, the branches of `?:` may
 * differ in type, and `timestamp` takes a date without a time.
 */
export function relax(node: ASTNode): string {
  const all = (nodes: readonly ASTNode[]) => nodes.map(relax).join(', ');
  switch (node.op) {
    case 'value':
      return `(${node.input.slice(node.start, node.end)})`;
    case 'id':
      return node.args;
    case '.':
    case '.?':
      return `${relax(node.args[0])}${node.op}${node.args[1]}`;
    case '[]':
      return `${relax(node.args[0])}[${relax(node.args[1])}]`;
    case '[?]':
      return `${relax(node.args[0])}[?${relax(node.args[1])}]`;
    case 'call':
      return `${node.args[0] === 'timestamp' ? '_timestamp' : node.args[0]}(${all(node.args[1])})`;
    case 'rcall':
      return `${relax(node.args[1])}.${node.args[0]}(${all(node.args[2])})`;
    case 'list':
      return `[${all(node.args)}]`;
    case 'map':
      return `{${node.args.map(([key, value]) => `${relax(key)}: ${relax(value)}`).join(', ')}}`;
    case '?:':
      return `(${relax(node.args[0])} ? dyn(${relax(node.args[1])}) : dyn(${relax(node.args[2])}))`;
    case '!_':
    case '-_':
      return `(${node.op[0]}${relax(node.args)})`;
    case '==':
      return `_same(${all(node.args)})`;
    case '!=':
      return `(!_same(${all(node.args)}))`;
    default: {
      const written = `(${relax(node.args[0])} ${node.op} ${relax(node.args[1])})`;
      return '+-*/%'.includes(node.op) ? `_tidy${written}` : written;
    }
  }
}
