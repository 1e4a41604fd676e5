import { type Locator, locatorFor } from '../../base/text/location';
import { type PromptFile, systemText } from '../prompt';

/** One file of a prompt. Every view of it has the same length, so offsets hold for all. */
export interface PromptSource extends PromptFile {
  locate: Locator;
  /** The front matter, or nothing. */
  header: string;
  /** The text with the header, the silencing comments and all that is not sent blanked. */
  body: string;
}

export const SILENCER = /<!--[ \t]*rehearse-ignore(-file)?(?![\w-])([^<>\n]{0,400})-->/g;

// A prompt may open with a horizontal rule, so a header must also start like YAML.
const HEADER_START = /^\uFEFF?---[ \t]*\n(?:#.*\n|\n){0,20}[\w$-]+:/;
const HEADER_END = /\n---[ \t]*(?=\n|$)/;

const blank = (text: string) => text.replace(/[^\n]/g, ' ');

export function sourceOf({ file, text }: PromptFile): PromptSource {
  const end = HEADER_START.test(text) ? HEADER_END.exec(text) : null;
  const header = end ? text.slice(0, end.index + end[0].length) : '';
  const body =
    blank(header) + systemText({ file, text }).slice(header.length).replace(SILENCER, blank);
  return { file, text, header, body, locate: locatorFor(file, text) };
}
