import { type Locator, locatorFor } from '../base/text/finding';
import { locatorIn, type Part } from './embedded/part';
import { fill } from './placeholders';

export interface PromptFile {
  file: string;
  /** The whole file, or else the text of its `part`. */
  text: string;
  /** Present if the prompt is one string in a file of code or data. */
  part?: Part;
  /** A program printed it, and `file` is only a copy to look at, which no edit may go to. */
  printed?: true;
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

interface Unsent {
  /** By a line's index, how many characters at its start are not sent. A whole line has Infinity. */
  lengths: Map<number, number>;
  /** The indexes of lines that end a system part, but may be meant as headings in it. */
  doubtful: number[];
}

/** These comments are for the linter, and no model should read them. */
const IGNORE_COMMENT = / ?<!--[ \t]*rehearse-ignore[^>]*-->/g;

export const SILENCER = /<!--[ \t]*rehearse-ignore(-file)?(?![\w-])([^<>\n]{0,400})-->/g;

// A prompt may open with a horizontal rule, so a header must also start like YAML.
const HEADER_START = /^\uFEFF?---[ \t]*\n(?:#.*\n|\n){0,20}[\w$-]+:/;
const HEADER_END = /\n---[ \t]*(?=\n|$)/;

/** A role of Prompty's, with or without a `#` and attributes. */
const ROLE = /^[ \t]*(#[ \t]*)?(system|developer|user|assistant|function)(?:\[.*\])?[ \t]*:[ \t]*/i;

export function assemble(
  files: readonly PromptFile[],
  declared: Variables,
  builtIn: Variables,
): Prompt {
  const origins: Origin[] = [];
  let text = '';
  for (const { file, text: written } of files) {
    if (text) text += '\n';
    let inStep = false;
    const unsent = unsentIn({ file, text: written }).lengths;
    const sent = written.slice(0, endOfSystemText({ file, text: written }));
    for (const [index, typed] of sent.split('\n').entries()) {
      const line = typed.slice(unsent.get(index)).replace(IGNORE_COMMENT, '');
      if (unsent.get(index) === Infinity || (line === '' && typed !== '')) {
        inStep = false;
        continue;
      }

      // Every line of a variable's value comes from the line that holds its placeholder.
      for (const [extra, filled] of fill(line, declared, builtIn).split('\n').entries()) {
        if (!inStep || extra > 0) origins.push({ offset: text.length, file, line: index + 1 });
        inStep = true;
        text += `${filled}\n`;
      }
    }
  }
  return { text: text.trimEnd(), origins };
}

const blank = (text: string) => text.replace(/[^\n]/g, ' ');

export function sourceOf(prompt: PromptFile): PromptSource {
  const { text } = prompt;
  const end = HEADER_START.test(text) ? HEADER_END.exec(text) : null;
  const header = end ? text.slice(0, end.index + end[0].length) : '';
  const body = blank(header) + systemText(prompt).slice(header.length).replace(SILENCER, blank);
  return { ...prompt, header, body, locate: locatorOf(prompt) };
}

/** All of a Prompty file but its system parts. Any other file is sent whole. */
export function unsentIn({ file, text }: PromptFile): Unsent {
  const unsent: Unsent = { lengths: new Map(), doubtful: [] };
  if (!/\.prompty$/i.test(file)) return unsent;
  const lines = text.split('\n');
  const firstAfter = (end: number) => lines.findIndex((line, index) => index > end && line.trim());
  const isRule = (line = '') => line.trimEnd() === '---';
  const top = firstAfter(-1);
  const headerEnd = isRule(lines[top])
    ? lines.findIndex((line, index) => index > top && isRule(line))
    : -1;
  // A role stands alone on its line, unless the first shows that this file writes them otherwise.
  const opening = ROLE.exec(lines[firstAfter(headerEnd)] ?? '');
  const isInline = opening && opening[0] !== opening.input;
  let inSystem = true;
  let begun = false;
  for (const [index, line] of lines.entries()) {
    const [lead = '', hash, role] = (index > headerEnd && ROLE.exec(line)) || [];
    const isRole = role && (isInline || lead === line);
    if (isRole) {
      const isSystem = /system|developer/i.test(role);
      if (inSystem && !isSystem && hash && !opening?.[1]) unsent.doubtful.push(index);
      inSystem = isSystem;
    }
    const isSent = index > headerEnd && inSystem && (isRole ? lead !== line : begun || line.trim());
    if (isSent) begun = true;
    if (!isSent || isRole) unsent.lengths.set(index, isSent ? lead.length : Infinity);
  }
  return unsent;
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
