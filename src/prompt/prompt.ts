import type { JsonObject } from '../base/data/json';
import { type Locator, locatorFor } from '../base/text/finding';
import { replaceSpans } from '../base/text/splice';
import { locatorIn, type Part } from './embedded/part';
import { unsentIn, usesJinja } from './template/prompty';
import { piecesIn } from './template/tags';

export interface PromptFile {
  file: string;
  /** The whole file, or else the text of its `part`. */
  text: string;
  /** Present if the prompt is one string in a file of code or data. */
  part?: Part;
  /** A program printed it, and `file` is only a copy to look at, which no edit may go to. */
  printed?: true;
  /** Of a template, the file that each of its includes names, at any depth. */
  includes?: Readonly<Record<string, string>>;
  /** It is sent only where a template includes it. */
  isIncluded?: true;
  /** Of a Prompty, what the file of its sample holds. */
  sample?: JsonObject;
}

/** As a suite names it. One file may hold several prompts, so only this tells them apart. */
export function nameOf({ file, part }: PromptFile): string {
  return part ? `${file}#${part.name}` : file;
}

/** What tells two prompts apart. A string's place in its file does not. */
export function contentsOf(files: readonly PromptFile[]): PromptFile[] {
  return files.map((one) => ({ file: nameOf(one), text: one.text }));
}

/** Turns offsets into the prompt's text into places in its file. */
export function locatorOf({ file, text, part }: PromptFile): Locator {
  return part ? locatorIn({ file, text, part }) : locatorFor(file, text);
}

/** One file of a prompt. Every view of it has the same length, so offsets hold for all. */
export interface PromptSource extends PromptFile {
  locate: Locator;
  /** The front matter, or nothing. */
  header: string;
  /** The text with the header, the silencing comments and all that is not sent blanked. */
  body: string;
}

/** The text that the agent gets, and the way back from any part of it to a file and line. */
export interface Prompt {
  text: string;
  origins: Origin[];
}

/** From `offset` up to the next origin, the text stands in `file` from `line` on. */
export interface Origin {
  offset: number;
  file: string;
  line: number;
}

export type Variables = Readonly<Record<string, string>>;

export const SILENCER =
  /(?:<!--|\{#)[ \t]*rehearse-ignore(-file)?(?![\w-])([^<>#\n]{0,400})(?:-->|#\})/g;

// A prompt may open with a horizontal rule, so a header must also start like YAML.
const HEADER_START = /^\uFEFF?---[ \t]*\n(?:#.*\n|\n){0,20}[\w$-]+:/;
const HEADER_END = /\n---[ \t]*(?=\n|$)/;

export const blank = (text: string) => text.replace(/[^\n]/g, ' ');

export function sourceOf(prompt: PromptFile): PromptSource {
  const { text } = prompt;
  const end = HEADER_START.test(text) ? HEADER_END.exec(text) : null;
  const header = end ? text.slice(0, end.index + end[0].length) : '';
  const body = blank(header) + systemText(prompt).slice(header.length).replace(SILENCER, blank);
  const locate = locatorOf(prompt);
  return { ...prompt, header, body: isRendered(prompt) ? withoutTags(body) : body, locate };
}

export function isRendered({ file, text, isIncluded }: PromptFile): boolean {
  return isIncluded ?? usesJinja(file, text);
}

/** No sentence may end inside an expression, since cutting it out would break the template. */
function withoutTags(template: string): string {
  return replaceSpans(template, piecesIn(template), (piece, { kind }) => {
    if (kind === 'print') return piece.replace(/[.!?](?=\W)|[\n。！？]/g, ' ');
    return kind === 'unclosed' ? piece : blank(piece);
  });
}

/** The file with spaces in place of what is not sent, so that every offset holds. */
export function systemText(prompt: PromptFile): string {
  const { lengths } = unsentIn(prompt);
  if (lengths.size === 0) return prompt.text;
  return prompt.text
    .split('\n')
    .map((line, index) => line.slice(lengths.get(index)).padStart(line.length))
    .join('\n');
}

/** Where text that is added to the prompt goes. */
export function endOfSystemText(prompt: PromptFile): number {
  return systemText(prompt).trimEnd().length;
}
