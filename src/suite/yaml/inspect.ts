import { type Alias, isAlias, isCollection, isMap, isNode, isPair, type Node } from 'yaml';
import { error, type Finding } from '../../text/finding';
import type { Locator } from '../../text/location';
import { suggestion } from '../../text/suggest';
import { keyName } from './source';

const MOST_ALIASED_VALUES = 1_000_000;

export interface Inspection {
  aliases: Map<Alias, Node>;
  findings: Finding[];
  /** The offsets of keys that were probably meant as values, such as the inside of `{{name}}`. */
  oddKeys: number[];
}

/** One walk over a well-formed document: resolves its aliases and finds what the parser let by. */
export function inspect(root: unknown, locate: Locator): Inspection {
  const found: Inspection = { aliases: new Map(), findings: [], oddKeys: [] };
  const anchors = new Map<string, Node>();
  const sizes = new Map<Node, number>();
  let aliased = 0;
  const place = (node: Node) => locate(node.range?.[0] ?? 0, node.range?.[1] ?? 0);
  const report = (node: Node, rule: string, message: string) => {
    found.findings.push(error(place(node), rule, message));
    return 1;
  };

  const resolve = (alias: Alias): number => {
    const name = alias.source;
    const target = anchors.get(name);
    if (!target) {
      const advice = anchors.size > 0 ? suggestion(name, [...anchors.keys()]) : '';
      return report(
        alias,
        'syntax',
        `No anchor &${name} could be read above this line. ${advice}`.trim(),
      );
    }
    const size = sizes.get(target);
    if (size === undefined)
      return report(alias, 'syntax', `*${name} stands inside its own anchor.`);
    if (aliased + size > MOST_ALIASED_VALUES) {
      return report(alias, 'syntax', 'The aliases of this file expand to over a million values.');
    }
    aliased += size;
    found.aliases.set(alias, target);
    return size;
  };

  const checkKeys = (keys: readonly Node[]) => {
    const seen = new Map<string, Node>();
    for (const key of keys) {
      const name = keyName(key);
      const first = seen.get(name);
      if (isCollection(key) || /\$\{\{(?!.*\}\})/.test(name))
        found.oddKeys.push(key.range?.[0] ?? 0);
      else if (!first || name === '<<') seen.set(name, key);
      else {
        const message = `The key "${name}" is repeated: it is also on line ${place(first).line}.`;
        report(key, 'repeated-key', message);
      }
    }
  };

  const measure = (node: unknown): number => {
    if (isPair(node)) return measure(node.value);
    if (isAlias(node)) return resolve(node);
    if (!isNode(node)) return 1;
    if (node.anchor) anchors.set(node.anchor, node);
    if (isMap(node)) checkKeys(node.items.map(({ key }) => key).filter(isNode));
    const items: unknown[] = isCollection(node) ? node.items : [];
    const size = items.reduce((sum: number, item) => sum + measure(item), 1);
    if (node.anchor) sizes.set(node, size);
    return size;
  };

  measure(root);
  return found;
}
