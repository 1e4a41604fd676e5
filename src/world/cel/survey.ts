// What can be told of a condition on a conversation without running it.

import type { ASTNode } from '@marcbachmann/cel-js';
import { environmentWith } from './environment';
import { bare } from './expression';

/**
 * How a value can change as the conversation goes on. A list rises by gaining entries, and a
 * condition by turning true.
 */
type Trend = 'fixed' | 'rises' | 'falls' | 'unknown';

export interface Survey {
  trend: Trend;
  /** The variables and functions that it names. */
  names: Set<string>;
  /** The texts that it takes for the name of a tool, an argument, a side and a team's agent. */
  tools: string[];
  args: string[];
  sides: string[];
  agents: string[];
}

const VARIABLES = new Map<string, Trend>([
  ['calls', 'rises'],
  ['messages', 'rises'],
  ['state', 'unknown'],
]);
const OPPOSITE = { fixed: 'fixed', rises: 'falls', falls: 'rises', unknown: 'unknown' } as const;

/** `source` is valid CEL. */
export function survey(source: string): Survey {
  const { ast } = environmentWith([]).parse(bare(source));
  const nodes = nodesIn(ast);
  const named = nodes.flatMap((node) =>
    node.op === 'id' ? node.args : node.op === 'rcall' ? node.args[0] : [],
  );
  const isHelper = (node: ASTNode) =>
    node.op === 'rcall' && ['of', 'precedes'].includes(node.args[0]);
  return {
    trend: trendOf(ast),
    names: new Set(named),
    tools: nodes.filter((node) => isHelper(node) || compares(node, 'tool')).flatMap(textsIn),
    args: nodes.flatMap((node) =>
      (node.op === '.' || node.op === '.?') && isField(node.args[0], 'args') ? node.args[1] : [],
    ),
    agents: nodes.filter((node) => compares(node, 'agent')).flatMap(textsIn),
    sides: nodes.filter((node) => compares(node, 'by')).flatMap(textsIn),
  };
}

function partsOf({ op, args }: ASTNode): ASTNode[] {
  if (op === 'value' || op === 'id') return [];
  return [args as unknown].flat(2).filter((part): part is ASTNode => typeof part === 'object');
}

function nodesIn(node: ASTNode): ASTNode[] {
  return [node, ...partsOf(node).flatMap(nodesIn)];
}

/** Whether it reads that field of a variable, such as a call. */
function isField(node: ASTNode, name: string): boolean {
  return node.op === '.' && node.args[1] === name && node.args[0].op === 'id';
}

function compares(node: ASTNode, field: string): boolean {
  return ['==', '!=', 'in'].includes(node.op) && partsOf(node).some((part) => isField(part, field));
}

function textsIn(node: ASTNode): string[] {
  return partsOf(node)
    .flatMap((part) => (part.op === 'list' ? part.args : part))
    .flatMap(({ op, args }) => (op === 'value' && typeof args === 'string' ? args : []));
}

function joined(...trends: Trend[]): Trend {
  const [only = 'fixed', ...others] = new Set(trends.filter((trend) => trend !== 'fixed'));
  return others.length === 0 ? only : 'unknown';
}

/** Anything that is not known to keep a direction is `unknown`. */
function trendOf(node: ASTNode): Trend {
  if (node.op === 'id') return VARIABLES.get(node.args) ?? 'fixed';
  const parts = partsOf(node);
  const trends = parts.map(trendOf);
  const [first = 'fixed', second = 'fixed'] = trends;
  const last = trends.at(-1) ?? 'fixed';
  if (trends.every((trend) => trend === 'fixed')) return 'fixed';
  // A number that rises is a count, so it is never below zero.
  const isNone = parts[1]?.op === 'value' && Number(parts[1].args) === 0;
  const operation = node.op === 'call' || node.op === 'rcall' ? node.args[0] : node.op;
  switch (operation) {
    case '!_':
      return OPPOSITE[first];
    case '&&':
    case '||':
      return joined(first, second);
    case '>':
    case '>=':
      return joined(first, OPPOSITE[second]);
    case '<':
    case '<=':
      return joined(OPPOSITE[first], second);
    case '==':
      return isNone ? OPPOSITE[first] : 'unknown';
    case '!=':
      return isNone ? first : 'unknown';
    case 'size':
      return first;
    case 'exists':
    case 'filter':
      return joined(first, last);
    case 'all':
      return joined(OPPOSITE[first], last);
  }
  if (first !== 'rises' || trends.slice(1).some((trend) => trend !== 'fixed')) return 'unknown';
  if (['of', 'after', 'map'].includes(operation)) return 'rises';
  // Nothing can be added before a step that has been taken.
  if (operation === 'before') return isPlain(parts[0]) ? 'fixed' : 'unknown';
  return operation === 'precedes' && isPlain(parts[0]) ? 'falls' : 'unknown';
}

/** A list that grows only at its end. */
function isPlain(list: ASTNode | undefined): boolean {
  if (list?.op !== 'rcall') return list?.op === 'id';
  const [, receiver, args] = list.args;
  return isPlain(receiver) && args.every((arg) => trendOf(arg) === 'fixed');
}
