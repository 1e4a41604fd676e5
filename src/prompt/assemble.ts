// From a prompt's files to the text that the agent is sent.

import { ownEntry } from '../base/data/collections';
import { type JsonObject, valueAt } from '../base/data/json';
import { error, type Finding, warning } from '../base/text/finding';
import { fillHoles, textFor } from './embedded/part';
import { fill } from './placeholders';
import {
  endOfSystemText,
  isRendered,
  locatorOf,
  type Origin,
  type Prompt,
  type PromptFile,
  type Variables,
} from './prompt';
import { render } from './template';
import { unsentIn } from './template/prompty';

/** A suite's or a task's variables, in the two forms that prompts take them in. */
export interface Values {
  /** Each value as it was typed, by its dotted name. */
  variables: Variables;
  /** Nested, and with their types, for a template. */
  typed: JsonObject;
}

export interface Filling extends Values {
  /** `now`, and what is injected. */
  builtIn: Variables;
}

export const NO_VALUES: Values = { variables: {}, typed: {} };

const FORMAT_PART = /\{\{|\}\}|\{([\w.]+)\}/g;

/** These comments are for the linter, and no model should read them. */
const IGNORE_COMMENT = / ?<!--[ \t]*rehearse-ignore[^>]*-->/g;

/** A file that cannot be filled stays as it is written, and adds an error to `findings`. */
export function assemble(
  files: readonly PromptFile[],
  filling: Filling,
  findings: Finding[] = [],
): Prompt {
  const origins: Origin[] = [];
  let [text, isExact] = ['', false];
  for (const prompt of files.filter(({ isIncluded }) => !isIncluded)) {
    if (text) text += text.endsWith('\n') ? '\n' : '\n\n';
    const exact = exactText(prompt, files, filling, findings);
    isExact = exact !== undefined;
    const { line } = locatorOf(prompt)(0, 0);
    const own =
      exact === undefined
        ? filled(prompt, filling)
        : { text: exact, origins: [{ offset: 0, file: prompt.file, line }] };
    for (const origin of own.origins)
      origins.push({ ...origin, offset: origin.offset + text.length });
    text += own.text;
  }
  return { text: isExact ? text : text.trimEnd(), origins };
}

/** What the user's own program would send, to its last space. Nothing for a file of plain text. */
function exactText(
  prompt: PromptFile,
  files: readonly PromptFile[],
  filling: Filling,
  findings: Finding[],
): string | undefined {
  const { file, text, part, printed } = prompt;
  const { variables, builtIn } = filling;
  if (part && !part.formatted)
    return asFormatted(text, variables) ?? fill(text, variables, builtIn);
  if (printed) return fill(text, variables, builtIn);
  if (!part && !isRendered(prompt)) return undefined;
  const textOf = (name: string) => {
    const value = valueAt(filling.typed, name.split('.'));
    if (value === null || typeof value === 'boolean') return textFor(file, value);
    return ownEntry(variables, name);
  };
  const made = part
    ? fillHoles({ file, text, part }, textOf)
    : rendered(prompt, files, filling, findings);
  if ('text' in made) return made.text;
  findings.push(error(made.at, 'prompt', made.problem));
  return undefined;
}

/** A string whose fields all have values, beside doubled braces, is one that some other file gives to `format`. */
function asFormatted(text: string, variables: Variables): string | undefined {
  const names = Array.from(text.matchAll(FORMAT_PART), ([, name]) => name ?? []).flat();
  const isFormat =
    text.includes('{{') &&
    names.length > 0 &&
    names.every((name) => Object.hasOwn(variables, name)) &&
    !/[{}]/.test(text.replace(FORMAT_PART, ''));
  if (!isFormat) return undefined;
  return text.replace(FORMAT_PART, (braces, name) => variables[name] ?? braces.slice(1));
}

function rendered(
  { file, text, includes = {}, sample }: PromptFile,
  files: readonly PromptFile[],
  { typed, builtIn: { now, ...injected } }: Filling,
  findings: Finding[],
) {
  const sent = (template = '') => template.replace(IGNORE_COMMENT, '');
  const included = Object.entries(includes).map(([name, own]) => [
    name,
    sent(files.find((one) => one.file === own)?.text),
  ]);
  const values = { ...sample, ...(now && { now }), ...typed };
  const given = (more = {}) =>
    render(file, sent(text), { ...values, ...more }, Object.fromEntries(included));
  let made = given();
  // A Prompty's sample often has a `context` of its own, which an injection must not replace.
  const asked =
    'unfilled' in made ? made.unfilled.filter(({ name }) => Object.hasOwn(injected, name)) : [];
  if (asked.length > 0)
    made = given(Object.fromEntries(asked.map(({ name }) => [name, injected[name]])));
  for (const { name, at } of 'unfilled' in made ? made.unfilled : []) {
    const message = `${name} has no value, so it prints as nothing. Give it one under "variables" in rehearse.yaml.`;
    findings.push(warning(at, 'unfilled-variable', message));
  }
  return made;
}

function filled(prompt: PromptFile, { variables, builtIn }: Filling): Prompt {
  const { file } = prompt;
  const origins: Origin[] = [];
  let [text, inStep] = ['', false];
  const unsent = unsentIn(prompt).lengths;
  const sent = prompt.text.slice(0, endOfSystemText(prompt));
  for (const [index, typed] of sent.split('\n').entries()) {
    const line = typed.slice(unsent.get(index)).replace(IGNORE_COMMENT, '');
    if (unsent.get(index) === Infinity || (line === '' && typed !== '')) {
      inStep = false;
      continue;
    }

    // Every line of a variable's value comes from the line that holds its placeholder.
    for (const [extra, one] of fill(line, variables, builtIn).split('\n').entries()) {
      if (!inStep || extra > 0) origins.push({ offset: text.length, file, line: index + 1 });
      inStep = true;
      text += `${one}\n`;
    }
  }
  return { text, origins };
}
