// A Prompty file: its header, and which of its lines are the system part.

import { parseDocument, type Tags } from 'yaml';
import { isTemplate } from './tags';

interface Unsent {
  /** By a line's index, how many characters at its start are not sent. A whole line has Infinity. */
  lengths: Map<number, number>;
  /** The indexes of lines that end a system part, but may be meant as headings in it. */
  doubtful: number[];
  /** By a line's index, whether it is in a system part, be it sent or blank. */
  system: boolean[];
}

/** A role of Prompty's, with or without a `#` and attributes. */
const ROLE = /^[ \t]*(#[ \t]*)?(system|developer|user|assistant|function)(?:\[.*\])?[ \t]*:[ \t]*/i;

export function isPrompty(file: string): boolean {
  return /\.prompty$/i.test(file);
}

/** The lines up to the header's closing rule, or none. */
export function headerLines(text: string): string[] {
  const lines = text.split('\n');
  const isRule = (line = '') => line.replace(/^\uFEFF/, '').trimEnd() === '---';
  const top = lines.findIndex((line) => line.trim());
  const end = lines.findIndex((line, index) => index > top && isRule(line));
  return isRule(lines[top]) ? lines.slice(0, end + 1) : [];
}

/** All of a Prompty file but its system parts. Any other file is sent whole. */
export function unsentIn({ file, text }: { file: string; text: string }): Unsent {
  const unsent: Unsent = { lengths: new Map(), doubtful: [], system: [] };
  if (!isPrompty(file)) return unsent;
  const lines = text.split('\n');
  const headerEnd = headerLines(text).length - 1;
  // A role stands alone on its line, unless the first shows that this file writes them otherwise.
  const opening = ROLE.exec(lines.find((line, index) => index > headerEnd && line.trim()) ?? '');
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
    unsent.system.push(inSystem);
    if (isSent) begun = true;
    if (!isSent || isRole) unsent.lengths.set(index, isSent ? lead.length : Infinity);
  }
  return unsent;
}

/** Python reads YAML 1.1, but takes `y`, `n` and `1e3` for text. A date prints as it is written. */
function asInPython(tags: Tags): Tags {
  return tags.flatMap((tag): Tags => {
    if (typeof tag === 'string' || !('test' in tag) || !tag.test) return [tag];
    if (tag.tag.endsWith(':timestamp')) return [];
    const test = new RegExp(
      `^(?![yYnN]$|[^.]*\\d[eE][-+]?\\d+$|.*\\.\\d*[eE]\\d|0[0-7]*[89]\\d*$)${tag.test.source}`,
    );
    return [{ ...tag, test }];
  });
}

/** The header with its maps as Maps and its integers as bigints, or else what is wrong with it. */
export function headerOf(text: string): { header: unknown } | { problem: string; offset: number } {
  const document = parseDocument(headerLines(text).slice(0, -1).join('\n'), {
    schema: 'yaml-1.1',
    customTags: asInPython,
    intAsBigInt: true,
    uniqueKeys: false,
    prettyErrors: false,
  });
  const [error] = document.errors;
  if (error) return { problem: `The header is not YAML: ${error.message}.`, offset: error.pos[0] };
  try {
    return { header: document.toJS({ mapAsMap: true }) };
  } catch (thrown) {
    return { problem: `The header is not YAML: ${(thrown as Error).message}.`, offset: 0 };
  }
}

const field = (of: unknown, key: string): unknown => (of instanceof Map ? of.get(key) : undefined);

function setting(text: string, key: string): unknown {
  const read = headerOf(text);
  return 'header' in read ? field(read.header, key) : undefined;
}

/** False for a Prompty that names another engine, in any of the ways that its versions have. */
export function usesJinja(file: string, text: string): boolean {
  if (!isPrompty(file)) return isTemplate(file);
  const template = setting(text, 'template');
  const format = field(template, 'format') ?? field(template, 'type') ?? template;
  const engine = field(format, 'kind') ?? format;
  return typeof engine !== 'string' || /^jinja2?$/i.test(engine);
}

/** The file, from the Prompty's folder, that holds its sample. */
export function sampleFileOf(text: string): string | undefined {
  const sample = setting(text, 'sample');
  return typeof sample === 'string' ? sample.replace(/^\$\{file:(.*)\}$|^file:/, '$1') : undefined;
}

/** What the header gives a variable: its sample, or else its input's default. */
export function sampleOf(header: unknown, name: string): unknown {
  const sample = field(field(header, 'sample'), name);
  if (sample !== undefined) return sample;
  const inputs = field(header, 'inputs');
  const input = Array.isArray(inputs)
    ? inputs.find((one) => field(one, 'name') === name)
    : field(inputs, name);
  return field(input, 'default') ?? undefined;
}
