import { isCollection, isMap, isNode, isScalar, isSeq } from 'yaml';
import type { Path } from '../../base/data/json';
import type { Span } from '../../base/text/finding';
import { compose } from '../../suite/yaml/compose';

/** The key or value at some offset of a YAML file. */
export interface Cursor extends Span {
  /** For a key, the path of the map that holds it. */
  path: Path;
  on: 'key' | 'value';
  word: string;
  /** The other keys of the same map. */
  siblings: string[];
  /** It is inside { } or [ ], where no block can start. */
  inFlow: boolean;
  /** The `tool` of the call that the cursor is in, if it is in one. */
  tool?: string;
}

const MARK = 'zzcursor';

export function cursorAt(text: string, offset: number): Cursor | undefined {
  const holds = (node: unknown) =>
    isNode(node) && node.range && node.range[0] <= offset && offset <= node.range[1];

  const path: (string | number)[] = [];
  let tool: string | undefined;
  let inFlow = false;
  const cursorOn = (on: Cursor['on'], scalar: unknown, siblings: string[] = []) => {
    if (!isScalar(scalar) || !scalar.range) return undefined;
    const [start, end] = scalar.range;
    return { path, on, word: scalar.source ?? '', start, end, siblings, inFlow, tool };
  };

  const descend = (node: unknown): Cursor | undefined => {
    inFlow ||= isCollection(node) && Boolean(node.flow);
    if (isSeq(node)) {
      const index = node.items.findLastIndex(holds);
      path.push(index);
      return descend(node.items[index]);
    }
    if (!isMap(node)) return cursorOn('value', node);
    const pair = node.items.findLast(({ key, value }) => holds(key) || holds(value));
    if (!pair) return undefined;
    const others = node.items.filter((item) => item !== pair).map(({ key }) => String(key));
    if (holds(pair.key)) return cursorOn('key', pair.key, others);
    const named = node.get('tool');
    if (typeof named === 'string') tool ??= named;
    path.push(String(pair.key));
    return descend(pair.value);
  };

  return descend(compose(text).documents.findLast(({ contents }) => holds(contents))?.contents);
}

/**
 * The cursor in a line that is still being typed. Half a line does not parse as what it will be,
 * so it is finished with a made-up word first.
 */
export function cursorWhileTyping(text: string, offset: number): Cursor | undefined {
  const lineStart = text.lastIndexOf('\n', offset - 1) + 1;
  const [rest = ''] = text.slice(offset).split(/\r?\n/, 1);
  const startsKey = /^\s*(- +)*[\w-]*$/.test(text.slice(lineStart, offset)) && !rest.includes(':');
  const cursor = cursorAt(
    text.slice(0, offset) + MARK + (startsKey ? ': ' : '') + text.slice(offset),
    offset + 1,
  );
  return cursor?.word.includes(MARK) ? cursor : undefined;
}
