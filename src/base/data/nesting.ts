/** Most code that takes a value walks it by recursion, so depth is refused where text is read. */
export const MAX_DEPTH = 100;

export const TOO_DEEP = `This is nested more than ${MAX_DEPTH} levels deep, which is the limit.`;

/** Whether JSON text nests deeper than `maxDepth`. Parsing it to find out could use up the memory. */
export function nestsDeeper(text: string, maxDepth: number): boolean {
  if (text.length <= maxDepth) return false;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === ']' || character === '}') depth--;
    else if ((character === '[' || character === '{') && ++depth > maxDepth) return true;
  }
  return false;
}

/** The offset of the quote that closes the string which opens at `start`, or else the text's end. */
export function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let escapes = 0;
    while (text[end - 1 - escapes] === '\\') escapes++;
    if (escapes % 2 === 0) return end;
  }
  return text.length;
}
