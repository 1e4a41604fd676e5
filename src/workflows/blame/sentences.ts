import type { Location } from '../../base/text/finding';
import { type PromptFile, sourceOf, systemText } from '../../prompt/prompt';
import { sentencesOf } from '../../prompt/sentences';

export interface Candidate {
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
      location: source.locate(start, end),
      text: source.text.slice(start, end),
      start,
      end,
    }));
  });
}

/** The prompt as if these sentences had never been written: no empty bullet is left to hint at them. */
export function without(files: readonly PromptFile[], leftOut: readonly Candidate[]): PromptFile[] {
  return files.map(({ file, text }) => {
    const own = leftOut.filter(({ location }) => location.file === file);
    return { file, text: own.toSorted((a, b) => b.start - a.start).reduce(cut, text) };
  });
}

function cut(text: string, { start, end }: Candidate): string {
  const lineStart = text.slice(0, start).lastIndexOf('\n') + 1;
  const rest = text.slice(end).replace(/^[ \t]+/, '');
  const isAlone = BARE_MARKER.test(text.slice(lineStart, start)) && /^(\n|$)/.test(rest);
  return isAlone ? text.slice(0, lineStart) + rest.slice(1) : text.slice(0, start) + rest;
}
