import type { Span } from '../base/text/finding';

/** A paragraph, a list item or a heading, without its marker. Wrapped lines are joined. */
export interface Block extends Span {
  kind: 'paragraph' | 'item' | 'heading' | 'example';
  /** A heading's level, or any other block's indentation. */
  depth: number;
  /** A blank line stands before it. */
  apart: boolean;
}

const MARKER = /^(?:[-*+•–❌✅🚫]|\d{1,3}[a-z]?[.)]|[a-z]\))\s+(?:\[[ x]\] )?/u;
const HASHES = /^(#{1,6})\s+/;
const TAG = /^<(\/?)[a-z][\w -]{0,40}>$/i;
const BOLD_LINE = /^\*\*[^*.!]{1,60}\*\*$/;
const RULE = /^(?:-{3,}|={3,}|\*{3,}|_{3,})$/;
const FENCE = /^(?:```|~~~)(?!.*```)/;
const SPEAKER = /^[*_]{0,2}(user|customer|caller|human|client|agent|assistant|ai|bot)[*_]{0,2}:/i;
const ROLE_LINE = /^(?:system|user|assistant|developer):$/i;
const OPENS_SENTENCE = /^[*_]{0,2}[A-Z]/;
const LEFT_OPEN =
  /(?:,|\b(?:an?|the|to|of|for|or|and|not|never|without|with|any|before|is|are|must|should))$/i;

const TAG_LEVEL = 7;
const BOLD_LEVEL = 8;

export function blocksOf(body: string): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  let [fenced, apart, next] = [false, true, 0];
  for (const whole of body.split('\n')) {
    const indent = whole.length - whole.trimStart().length;
    const quote = /^>\s*/.exec(whole.slice(indent))?.[0].length ?? 0;
    const line = whole.slice(indent + quote).trimEnd();
    const start = next + indent + quote;
    const end = start + line.length;
    next += whole.length + 1;
    const add = (kind: Block['kind'], skip: number, depth: number) => {
      const block = { kind, start: start + skip, end, depth, apart };
      blocks.push(block);
      apart = false;
      open = kind === 'heading' ? undefined : block;
    };

    if (FENCE.test(line)) fenced = !fenced;
    if (!line || FENCE.test(line) || RULE.test(line) || ROLE_LINE.test(line)) {
      [open, apart] = [undefined, true];
      continue;
    }
    const marker = MARKER.exec(line)?.[0].length ?? 0;
    const hashes = HASHES.exec(line);
    const tag = TAG.exec(line);
    if (fenced || SPEAKER.test(line.slice(marker))) {
      add('example', marker, indent);
      open = undefined;
    } else if (hashes) add('heading', hashes[0].length, hashes[1]?.length ?? 1);
    else if (tag) add('heading', tag[1] ? line.length : 0, TAG_LEVEL);
    else if (BOLD_LINE.test(line) && !/:\**$/.test(line)) add('heading', 0, BOLD_LEVEL);
    else if (marker || line.startsWith('|')) add('item', marker, indent);
    else if (open && wraps(body.slice(Math.max(open.start, open.end - 12), open.end), line)) {
      open.end = end;
    } else add('paragraph', 0, indent);
  }
  return blocks;
}

/** Many prompts put one rule on each line with no full stop, so a capital starts a new one. */
function wraps(tail: string, line: string): boolean {
  if (/:\**$/.test(tail)) return false;
  return !OPENS_SENTENCE.test(line) || LEFT_OPEN.test(tail) || /[.!?]$/.test(tail);
}
