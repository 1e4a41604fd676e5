import { isMap, isNode, isScalar, isSeq } from 'yaml';
import type { Path } from '../../base/data/json';
import { compose } from '../../suite/yaml/compose';

/** The key or value at some offset of a YAML file. */
export interface Cursor {
  /** For a key, the path of the map that holds it. */
  path: Path;
  on: 'key' | 'value';
  word: string;
  start: number;
  end: number;
  /** The other keys of the same map. */
  siblings: string[];
  /** The `tool` of the call that the cursor is in, if it is in one. */
  tool?: string;
}

const MARK = 'zzcursor';

export function cursorAt(text: string, offset: number): Cursor | undefined {
  const holds = (node: unknown) =>
    isNode(node) && node.range && node.range[0] <= offset && offset <= node.range[1];

  const descend = (node: unknown, path: Path, tool: string | undefined): Cursor | undefined => {
    const leaf = (
      scalar: unknown,
      on: Cursor['on'],
      siblings: string[] = [],
    ): Cursor | undefined => {
      if (!isScalar(scalar) || !scalar.range) return undefined;
      const [start, end] = scalar.range;
      return { path, on, word: scalar.source ?? '', start, end, siblings, tool };
    };
    if (isSeq(node)) {
      const index = node.items.findLastIndex(holds);
      return descend(node.items[index], [...path, index], tool);
    }
    if (!isMap(node)) return leaf(node, 'value');
    const pair = node.items.findLast(({ key, value }) => holds(key) || holds(value));
    if (!pair) return undefined;
    const named = node.get('tool');
    const others = node.items.filter((item) => item !== pair).map(({ key }) => String(key));
    return holds(pair.key)
      ? leaf(pair.key, 'key', others)
      : descend(
          pair.value,
          [...path, String(pair.key)],
          tool ?? (typeof named === 'string' ? named : undefined),
        );
  };

  const document = compose(text).documents.findLast(({ contents }) => holds(contents));
  return descend(document?.contents, [], undefined);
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
