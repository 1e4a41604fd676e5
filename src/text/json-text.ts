import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { type Json, parseJson } from '../data/json';
import { inWords } from './wording';

export type ParsedJson = { value: Json } | { problem: string; start: number; end: number };

/** JSON as people save it, with comments and trailing commas, or else the place of the trouble. */
export function readJson(text: string): ParsedJson {
  // Python writes NaN and Infinity, which JSON lacks.
  const strict =
    parseJson(text) ??
    parseJson(
      text.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|-?Infinity|NaN/g, (_, quoted) => quoted ?? 'null'),
    );
  if (strict !== undefined) return { value: strict };
  const errors: ParseError[] = [];
  // Its objects have no prototype, which the trip through JSON puts right.
  const lenient = JSON.stringify(parse(text, errors, { allowTrailingComma: true }) ?? null);
  const [first] = errors;
  if (!first) return { value: JSON.parse(lenient) };
  const [start, end] = [first.offset, first.offset + first.length];
  const cut =
    end >= text.trimEnd().length &&
    /^\s*[[{]/.test(text) &&
    errors.some(({ offset }) => offset >= text.trimEnd().length);
  const problem = cut
    ? 'The JSON stops half-way: the file has been cut short.'
    : `This is not valid JSON: ${inWords(printParseErrorCode(first.error))}.`;
  return { problem, start, end };
}
