import { parse, printParseErrorCode, visit } from 'jsonc-parser';
import {
  type Json,
  MAX_DEPTH,
  parseJson,
  quoteLongIntegers,
  replaceOutsideStrings,
  TOO_DEEP,
} from '../data/json';
import { inWords } from './wording';

type Problem = { problem: string; start: number; end: number };

const LENIENT = { allowTrailingComma: true };
const FENCE = 'This is a Markdown fence, which is no part of JSON. Delete the line.';

/** JSON as people save it, with comments and trailing commas, or else the place of the problem. */
export function readJson(text: string): { value: Json } | Problem {
  const strict = readStrictJson(text);
  if (strict !== undefined) return { value: strict };
  const problem = problemIn(text);
  if (problem) return problem;
  // The lenient parser's objects have no prototype, which the trip through JSON puts right.
  return { value: JSON.parse(JSON.stringify(parse(quoteLongIntegers(text), [], LENIENT) ?? null)) };
}

/** JSON as programs write it. Python writes NaN and Infinity, which JSON lacks. */
export function readStrictJson(text: string): Json | undefined {
  const value = parseJson(text);
  if (value !== undefined || !/Infinity|NaN/.test(text)) return value;
  return parseJson(replaceOutsideStrings(text, /-?Infinity|NaN/, () => 'null'));
}

function problemIn(text: string): Problem | undefined {
  const last = text.trimEnd().length;
  let first: Problem | undefined;
  let depth = 0;
  // Only an exception stops the visitor, which would go on to recurse or to list every error.
  const stop = new Error();
  const enter = (start: number) => {
    if (++depth <= MAX_DEPTH) return;
    first ??= { problem: TOO_DEEP, start, end: start + 1 };
    throw stop;
  };
  const leave = () => void depth--;
  const onError = (code: number, start: number, length: number) => {
    const problem = text.startsWith('```', start)
      ? FENCE
      : `This is not valid JSON: ${inWords(printParseErrorCode(code))}.`;
    first ??= { problem, start, end: start + length };
    if (first.end < last) throw stop;
    if (start >= last && /^\s*[[{]/.test(text))
      first.problem = 'The JSON stops half-way: the file has been cut short.';
  };
  try {
    const nesting = { onObjectBegin: enter, onArrayBegin: enter };
    visit(text, { ...nesting, onObjectEnd: leave, onArrayEnd: leave, onError }, LENIENT);
  } catch (thrown) {
    if (thrown !== stop) throw thrown;
  }
  return first;
}
