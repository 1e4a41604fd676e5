import type { ASTNode } from '@marcbachmann/cel-js';
import { MAX_DEPTH, TOO_DEEP } from '../../base/data/json';
import { ORDER_HELPERS } from './order';

const LOOPS = new Set(['all', 'exists', 'exists_one', 'map', 'filter']);
/** These read their arguments as they are written, or only hand them on. */
const UNMETERED = new Set(['has', 'bind', 'dyn', 'type', 'of', 'or', 'orValue']);

/**
 * Rewrites an expression where standard CEL would surprise someone who is describing a shop.
 * The library lets functions be added but not its built-ins be replaced, hence a rewrite:
 * arithmetic drops binary noise, equality has grading's tolerance, the branches of `?:` may
 * differ in type, and `timestamp` takes a date without a time. All work that grows with the data
 * goes through the calls of `addMetering`.
 */
export function relax(root: ASTNode): string {
  let depth = 0;
  let nodes = 0;

  function write(node: ASTNode): string {
    if (++depth > MAX_DEPTH) throw new Error(TOO_DEEP);
    nodes++;
    const written = rewrite(node);
    depth--;
    return written;
  }

  const all = (list: readonly ASTNode[], each = write) => list.map((one) => each(one)).join(', ');
  const read = (node: ASTNode) => `_read(${write(node)})`;
  const sized = (node: ASTNode) => `_sized(${write(node)})`;
  const tried = (node: ASTNode) => (node.op === 'id' ? write(node) : `_tried(${write(node)})`);
  const operandOf = (name: string) => {
    if (UNMETERED.has(name) || ORDER_HELPERS.includes(name)) return write;
    return name === 'size' ? sized : read;
  };

  function method(name: string, receiver: ASTNode, args: readonly ASTNode[]): string {
    if (LOOPS.has(name)) {
      const range = write(receiver);
      const before = nodes;
      const body = all(args, tried);
      return `_looped(${range}, ${nodes - before}).${name}(${body})`;
    }
    const own = name === 'matches' || (name === 'join' && args.length === 1);
    const operand = operandOf(name);
    const call = `${operand(receiver)}.${own ? '_' : ''}${name}(${all(args, operand)})`;
    return name === 'split' ? `_read(${call})` : call;
  }

  function rewrite(node: ASTNode): string {
    switch (node.op) {
      case 'value':
        return `(${node.input.slice(node.start, node.end)})`;
      case 'id':
        return node.args;
      case '.':
      case '.?':
        return `${write(node.args[0])}${node.op}${node.args[1]}`;
      case '[]':
        return `${write(node.args[0])}[${write(node.args[1])}]`;
      case '[?]':
        return `${write(node.args[0])}[?${write(node.args[1])}]`;
      case 'call': {
        const [name, args] = node.args;
        return `${name === 'timestamp' ? '_timestamp' : name}(${all(args, operandOf(name))})`;
      }
      case 'rcall':
        return method(...node.args);
      case 'list':
        return `[${all(node.args)}]`;
      case 'map':
        return `{${node.args.map(([key, value]) => `${write(key)}: ${write(value)}`).join(', ')}}`;
      case '?:':
        return `(${write(node.args[0])} ? dyn(${write(node.args[1])}) : dyn(${write(node.args[2])}))`;
      case '!_':
      case '-_':
        return `(${node.op[0]}${write(node.args)})`;
      case '==':
        return `_same(${all(node.args)})`;
      case '!=':
        return `(!_same(${all(node.args)}))`;
      case '&&':
      case '||':
        return `(${tried(node.args[0])} ${node.op} ${tried(node.args[1])})`;
      case 'in':
        return `(${write(node.args[0])} in ${read(node.args[1])})`;
      default: {
        const written = `(${write(node.args[0])} ${node.op} ${write(node.args[1])})`;
        return '+-*/%'.includes(node.op) ? `_tidy${written}` : written;
      }
    }
  }

  return write(root);
}
