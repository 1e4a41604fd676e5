import {
  type Alias,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Node,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { MAX_DEPTH, TOO_DEEP } from '../../base/data/json';
import { error, type Finding, isError, warning } from '../../base/text/finding';
import { suggestion } from '../../base/text/suggest';
import { excerpt } from '../../base/text/wording';
import { type LocatedText, quotingFix, RUNS_ON } from './traps';
import { keyName } from './value';

const MAX_SUGGESTIONS = 20;
const MAX_ALIASED_VALUES = 1_000_000;
const MAX_ALIASED_CHARACTERS = 50_000_000;

/** A file with more errors is not read on, since each takes time and memory. */
export const MAX_ERRORS = 1000;

/** What a node comes to once its aliases are expanded. */
interface Size {
  values: number;
  characters: number;
  depth: number;
}

const LEAF: Size = { values: 1, characters: 0, depth: 0 };

/** One walk over a well-formed document: resolves its aliases and finds what the parser let by. */
export function inspect(root: unknown, { text, locate }: LocatedText) {
  const aliases = new Map<Alias, Node>();
  const findings: Finding[] = [];
  /** The offsets of keys that were probably meant as values, such as the inside of `{{name}}`. */
  const oddKeys: number[] = [];
  const anchors = new Map<string, Node>();
  const sizes = new Map<Node, Size>();
  const aliased = { values: 0, characters: 0 };
  const place = (node: Node) => locate(node.range?.[0] ?? 0, node.range?.[1] ?? 0);
  let errors = 0;
  const tell = (finding: Finding) => {
    if (errors <= MAX_ERRORS) findings.push(finding);
    if (isError(finding)) errors++;
  };

  const resolve = (alias: Alias, level: number): Size => {
    const refuse = (message: string) => {
      tell(error(place(alias), 'syntax', message));
      return LEAF;
    };
    const name = alias.source;
    const target = anchors.get(name);
    if (!target) {
      const advice =
        anchors.size > 0 && errors < MAX_SUGGESTIONS ? suggestion(name, [...anchors.keys()]) : '';
      return refuse(`No anchor &${name} could be read above this line. ${advice}`.trim());
    }
    const size = sizes.get(target);
    if (!size) return refuse(`*${name} stands inside its own anchor.`);
    if (aliased.values + size.values > MAX_ALIASED_VALUES)
      return refuse('The aliases of this file expand to over a million values.');
    if (aliased.characters + size.characters > MAX_ALIASED_CHARACTERS)
      return refuse('The aliases of this file expand to over 50 million characters.');
    if (level + size.depth > MAX_DEPTH) return refuse(TOO_DEEP);
    aliased.values += size.values;
    aliased.characters += size.characters;
    aliases.set(alias, target);
    return size;
  };

  const checkKeys = (keys: readonly Node[]) => {
    const seen = new Map<string, Node>();
    for (const key of keys) {
      const name = keyName(key);
      const first = seen.get(name);
      if (isCollection(key) || /\$\{\{(?!.*\}\})/.test(name)) oddKeys.push(key.range?.[0] ?? 0);
      else if (!first || name === '<<') seen.set(name, key);
      else {
        const message = `The key "${name}" is repeated: it is also on line ${place(first).line}.`;
        tell(error(place(key), 'repeated-key', message));
      }
    }
  };

  const checkRunOns = ({ items, flow, range }: YAMLSeq) => {
    for (const item of items.filter(isPlain)) {
      const typed = text.slice(item.range[0], item.range[1]);
      if (typed.search(RUNS_ON) < 0) continue;
      const location = place(item);
      const dash = `\n${' '.repeat(locate(range?.[0] ?? 0, 0).column - 1)}- `;
      const message = `YAML joins these lines into one entry, "${excerpt(keyName(item))}". Make each an entry of its own, or put the whole text in quotes.`;
      const parted = typed.replace(RUNS_ON, flow ? ', ' : dash);
      const fix = { title: 'Make each an entry of its own', location, text: parted };
      tell(error(location, 'syntax', message, fix));
    }
  };

  /** What follows a comma in a value becomes a key with no colon. */
  const checkCommas = ({ items }: YAMLMap) => {
    for (const [index, { value: head }] of items.entries()) {
      if (!isPlain(head)) continue;
      let last = head;
      for (let at = index + 1; items[at]?.value === null; at++) {
        const key = items[at]?.key;
        if (!isPlain(key)) break;
        last = key;
      }
      if (last === head) continue;
      const typed = text.slice(head.range[0], last.range[1]);
      const location = locate(head.range[0], last.range[1]);
      const isAmount = /^-?\d{1,3}(,\d{2,3})*,\d{3}(\.\d+)?$/.test(typed);
      const fix = isAmount
        ? { title: 'Take the commas out', location, text: typed.replaceAll(',', '') }
        : quotingFix(location, typed);
      const message = `Inside { }, YAML splits ${excerpt(typed)} at its comma, and takes the rest for a key. ${isAmount ? `Write ${fix.text}, or put` : 'Put'} it in quotes.`;
      // A description that loses its end is still of use, but a number is not.
      tell((/\d, ?\d/.test(typed) ? error : warning)(location, 'syntax', message, fix));
    }
  };

  const measure = (node: unknown, level: number): Size => {
    if (errors > MAX_ERRORS) return LEAF;
    if (isAlias(node)) return resolve(node, level);
    if (!isNode(node)) return LEAF;
    if (node.anchor) anchors.set(node.anchor, node);
    if (isMap(node)) checkKeys(node.items.map(({ key }) => key).filter(isNode));
    if (isMap(node) && node.flow) checkCommas(node);
    if (isSeq(node)) checkRunOns(node);
    const size = { values: 1, characters: lengthOf(node), depth: 0 };
    for (const item of isCollection(node) ? node.items : []) {
      const inner = measure(isPair(item) ? item.value : item, level + 1);
      size.values += inner.values;
      size.characters += inner.characters + (isPair(item) ? lengthOf(item.key) : 0);
      size.depth = Math.max(size.depth, inner.depth + 1);
    }
    if (node.anchor) sizes.set(node, size);
    return size;
  };

  measure(root, 0);
  return { aliases, findings, oddKeys };
}

/** A scalar with no quotes, that is not empty. */
function isPlain(node: unknown): node is Scalar.Parsed {
  return isScalar(node) && node.type === 'PLAIN' && node.source !== '';
}

function lengthOf(node: unknown): number {
  return isScalar(node) ? (node.source?.length ?? 0) : 0;
}
