import { Document, isCollection, isMap, isPair, isScalar, visit } from 'yaml';
import type { Json } from '../../../base/data/json';
import { excerpt } from '../../../base/text/wording';

const MAX_INLINE_LENGTH = 72;
/** These read best with a line for each entry, however short. */
const BLOCKS = ['user', 'expect', 'script', 'mocks', 'judge', 'instructions'];

/** YAML as a person would lay it out: what is short goes on one line. `indent` counts spaces. */
export function yamlLines(value: Json, indent = 0): string[] {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, (_, node, path) => {
    const parent = path.at(-1);
    const key = isPair(parent) && isScalar(parent.key) ? String(parent.key.value) : '';
    if (!isCollection(node) || node === document.contents || BLOCKS.includes(key)) return;
    const written = JSON.stringify(node.toJSON());
    const isWords = !isMap(node) && node.items.every(isScalar);
    // Inside braces an expression needs quotes, which whoever edits it would forget.
    node.flow =
      (isWords || isMap(node)) &&
      !written.includes('${{') &&
      written.length <= (isWords ? 2 * MAX_INLINE_LENGTH : MAX_INLINE_LENGTH);
  });
  return document
    .toString({ lineWidth: 0 })
    .trimEnd()
    .split('\n')
    .map((line) => ' '.repeat(indent) + line);
}

/** One line, whatever the text holds, so that nothing in it can become a key. */
export function comment(text: string): string {
  return `# ${excerpt(text.replace(/\p{Cc}/gu, ' '), 300)}`;
}

/** A key with a short value, and a remark beside it. */
export function remarked(entry: Json, remark: string, indent: number): string {
  return `${yamlLines(entry, indent).join('\n')}  ${comment(remark)}`;
}

export function fileOf(lines: readonly string[]): string {
  return `${lines.join('\n').trimEnd()}\n`;
}
