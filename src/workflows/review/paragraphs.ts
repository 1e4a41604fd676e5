import { fingerprint } from '../../base/data/fingerprint';
import { type PromptFile, sourceOf } from '../../prompt/prompt';
import { MASK, secretsIn } from '../../prompt/secrets';

export interface Paragraph {
  /** From 1, through all files. */
  id: number;
  file: string;
  line: number;
  /** As a model may see it. */
  text: string;
  /** The others that bear on its meaning: the opening one, its headings and its neighbours. */
  context: Paragraph[];
  /** Changes with its text and that of its context, and not with its place. */
  key: string;
}

const PARAGRAPH = /^.*\S.*(?:\n(?![ \t]*#{1,6} ).*\S.*)*/gm;
/** A heading, or what stands for one: a tag, a line in bold or in capitals, or a lead-in. */
const HEADING = /^(?:(#{1,6}) |(?:<[\w -]+>|\*\*.*\*\*|[\p{Lu} ]{4,}|.*[:：])$)/u;
const LOWEST_LEVEL = 7;

/** The text without its secrets, front matter and silencing comments. Every offset still holds. */
export function maskedText(file: PromptFile): string {
  const { body } = sourceOf(file);
  return secretsIn(file.text)
    .filter(({ start, end }) => body.slice(start, end).trim())
    .reduceRight((text, { start, end }) => {
      const blank = text.slice(start, end).replace(/[^\n]/g, ' ');
      const mask = blank.startsWith(' '.repeat(MASK.length)) ? MASK : '***';
      return text.slice(0, start) + mask + blank.slice(mask.length) + text.slice(end);
    }, body);
}

/** A blank line or a heading ends a paragraph. `basis` is whatever else a key must change with. */
export function paragraphsOf(files: readonly PromptFile[], basis = ''): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  for (const prompt of files) {
    const { file, locate } = sourceOf(prompt);
    let headings: { level: number; paragraph: Paragraph }[] = [];
    for (const { 0: found, index } of maskedText(prompt).matchAll(PARAGRAPH)) {
      const text = found.replace(/(?<=\S) {2,}/g, ' ').replace(/ $/gm, '');
      const [id, { line }] = [paragraphs.length + 1, locate(index, index)];
      const heading = HEADING.exec(text.split('\n', 1)[0] ?? '');
      const level = heading ? (heading[1]?.length ?? LOWEST_LEVEL) : Infinity;
      headings = headings.filter((above) => above.level < level);
      const context = headings.map(({ paragraph }) => paragraph);
      const paragraph = { id, file, line, text, context, key: '' };
      if (heading) headings.push({ level, paragraph });
      paragraphs.push(paragraph);
    }
  }
  // It says what the agent is for, unless it is only a title.
  const opening = paragraphs.find(({ text }) => !/^#.*$/.test(text));
  for (const [at, paragraph] of paragraphs.entries()) {
    const { file, text, context } = paragraph;
    // Of a heading's paragraph, only its first line sets the scope of what is further down.
    const titles = context.map((above) => above.text.split('\n', 1));
    const near = [opening, paragraphs[at - 1], paragraphs[at + 1]];
    const nearTexts = near.map((other) => other?.text ?? '');
    paragraph.key = fingerprint(basis, file, text, titles, nearTexts);
    context.push(...near.filter((other) => other !== undefined));
  }
  return paragraphs;
}
