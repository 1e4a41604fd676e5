const CLOSING = /<\/think(?:ing)?>/i;
const BLOCK = /<(think(?:ing)?)>.*?(?:<\/\1>|$)/gis;

/**
 * A reply without its model's reasoning. Some chat templates open the block themselves, so all
 * that comes before a lone closing tag is reasoning too, as is a block that is never closed.
 */
export function withoutReasoning(text: string): string {
  return (text.replace(BLOCK, '').split(CLOSING).at(-1) ?? '').trim();
}
