import type { Location } from '../../base/text/finding';
import { spliced, tagsWithin } from '../../prompt/edit';
import { nameOf, type PromptFile, sourceOf, systemText } from '../../prompt/prompt';
import { sentencesOf } from '../../prompt/sentences';

export interface Candidate {
  /** The name of the prompt file that `start` and `end` count in. */
  within: string;
  location: Location;
  text: string;
  start: number;
  end: number;
}

const BARE_MARKER = /^\s*(?:[-*+•>]|#+|\d+[.)])?\s*$/;

/** Headings, examples and the lines of a front matter that is sent too, since a model reads them all. */
export function candidatesOf(files: readonly PromptFile[]): Candidate[] {
  return files.map(sourceOf).flatMap((source) => {
    const sent = systemText(source).slice(0, source.header.length);
    const header = [...sent.matchAll(/^(?!---).*\S/gm)].map(({ 0: line, index }) => ({
      start: index,
      end: index + line.length,
    }));
    return [...header, ...sentencesOf(source)].map(({ start, end }) => ({
      within: nameOf(source),
      location: source.locate(start, end),
      text: source.text.slice(start, end),
      start,
      end,
    }));
  });
}

/** The prompt as if these sentences had never been written: no empty bullet is left to hint at them. */
export function without(files: readonly PromptFile[], leftOut: readonly Candidate[]): PromptFile[] {
  return files.map((prompt) =>
    leftOut
      .filter(({ within }) => within === nameOf(prompt))
      .toSorted((a, b) => b.start - a.start)
      .reduce(cut, prompt),
  );
}

function cut(prompt: PromptFile, sentence: Candidate): PromptFile {
  const { text } = prompt;
  const lineStart = text.slice(0, sentence.start).lastIndexOf('\n') + 1;
  const rest = text.slice(sentence.end).replace(/^[ \t]+/, '');
  const isAlone = BARE_MARKER.test(text.slice(lineStart, sentence.start)) && /^(\n|$)/.test(rest);
  const end = text.length - (isAlone ? rest.slice(1) : rest).length;
  return spliced(
    prompt,
    { start: isAlone ? lineStart : sentence.start, end },
    tagsWithin(prompt, sentence),
  );
}
