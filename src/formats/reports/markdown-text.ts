// Markdown in which users' and models' words stay text, and which keeps to a size.

import { printable } from '../../base/text/printable';
import { count, excerpt } from '../../base/text/wording';

/** For the line that says what was left out. */
const RESERVE = 200;

/** One line that renders as it reads. A word joiner keeps a forge from making links and mentions of it. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[\\`*[\]|~#$!]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&')
    .replace(/[&<>]/g, (sign) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[sign] ?? sign)
    .replace(/@|:(?=\/\/)|\bwww(?=\.)/gi, '$&&#8288;');
}

/** A block of code, whose fence is longer than any that the lines hold. */
export function fenced(lines: readonly string[], language = 'text'): string {
  const text = lines.join('\n');
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** `title` is the report's own words. */
export function folded(title: string, body: string): string {
  return `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

/** The bytes that a part takes in a report, with the gap after it. No text has more characters than bytes. */
export function sizeOf(part: string): number {
  return Buffer.byteLength(printable(part)) + 2;
}

/** The first parts that fit in `room` bytes, and then how many more of `noun` there are. */
export function fitted(
  parts: readonly string[],
  room: number,
  noun: string,
  total = parts.length,
): string[] {
  let left = room - RESERVE;
  const kept = parts.filter((part) => {
    left -= sizeOf(part);
    return left >= 0;
  });
  const more = total - kept.length;
  return more > 0 ? [...kept, `Left out for room: ${count(more, `more ${noun}`)}.`] : kept;
}

export function bulleted(lines: readonly string[], room: number, noun: string): string {
  const items = lines.map((line) => `- ${escapeMarkdown(excerpt(line, 1000))}`);
  return stacked(fitted(items, room, noun));
}

/** The lines of a list or a table, which must end before the word on what was left out. */
export function stacked(lines: readonly string[]): string {
  return lines.join('\n').replace(/\n(?![-|])/, '\n\n');
}
