// The formats of data beside YAML. Each gives a value, or findings at the places to mend.
import { basename, extname } from 'node:path';
import { CsvError, parse as parseCsv } from 'csv-parse/sync';
import { parse as parseToml, TomlError } from 'smol-toml';
import { type Json, type JsonObject, parseJson, TOO_DEEP, withDigits } from '../base/data/json';
import { error, type Finding, locatorFor, startOf, warning } from '../base/text/finding';
import { readJson } from '../base/text/json-text';
import { count, excerpt, messageOf } from '../base/text/wording';

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]\d\d?)?$/i;
const BOOLEAN = /^(true|false)$/i;
/** As a spreadsheet shows an amount. What its commas and dots mean depends on the country. */
const FORMATTED_NUMBER = /^[-(\p{Sc}\s]*\d+([.,'’\s]\d{3})*([.,]\d+)?[)%\p{Sc}\s]*$/u;
const CODE = /^(0\d|\+)/;
const GROUPED_BY_DOT = /^-?[1-9]\d{0,2}\.\d{3}$/;

export const DATA_READERS = { json: fromJson, toml: fromToml, csv: fromCsv };

export function formatOf(file: string): 'json' | 'toml' | 'csv' | 'yaml' {
  const extension = extname(file).slice(1).toLowerCase();
  if (extension === 'csv' || extension === 'tsv') return 'csv';
  return extension === 'json' || extension === 'toml' ? extension : 'yaml';
}

function fromJson(file: string, text: string, findings: Finding[]): Json | undefined {
  const parsed = readJson(text);
  if ('value' in parsed) return parsed.value;
  findings.push(error(locatorFor(file, text)(parsed.start, parsed.end), 'syntax', parsed.problem));
  return undefined;
}

export function fromToml(file: string, text: string, findings: Finding[]): JsonObject | undefined {
  const refuse = (line: number, cause: string) =>
    void findings.push(error(startOf(file, line), 'syntax', cause));
  try {
    const json = JSON.stringify(parseToml(text, { integersAsBigInt: 'asNeeded' }), withDigits);
    // TOML has dates of its own, and a state keeps them as text, in whole seconds.
    const data = parseJson(json.replace(/("(?:[\d-]{10}T)?\d\d:\d\d:\d\d)\.000/g, '$1'));
    return (data as JsonObject | undefined) ?? refuse(1, TOO_DEEP);
  } catch (thrown) {
    // A long dotted key nests without the parser's noticing, and overflows the stack later.
    if (!(thrown instanceof TomlError)) return refuse(1, TOO_DEEP);
    return refuse(thrown.line, messageOf(thrown).split('\n')[0] ?? '');
  }
}

/** The rows as a list of records, under the file's name. */
function fromCsv(file: string, text: string, findings: Finding[]): Json | undefined {
  const refuse = (line: number, cause: string) =>
    void findings.push(error(startOf(file, line), 'syntax', cause));
  const delimiter = delimiterOf(text);
  const table: { cells: string[]; line: number }[] = [];
  try {
    parseCsv(text, {
      delimiter,
      trim: true,
      relax_column_count: true,
      skip_records_with_empty_values: true,
      on_record: (cells, { lines }) => void table.push({ cells, line: lines }),
    });
  } catch (thrown) {
    if (!(thrown instanceof CsvError)) throw thrown;
    const cause =
      'A quote is out of place or never closed, here or above. Put a value that has a quote in quotes, and double its own: "5"" pipe".';
    return refuse(Number(thrown.lines), cause);
  }
  const [header, ...rows] = table;
  if (!header) return refuse(1, 'This file is empty.');
  const ragged = rows.find(({ cells }) => cells.length !== header.cells.length);
  if (ragged) {
    const cause = `This row has ${count(ragged.cells.length, 'value')}, and the header on line ${header.line} has ${header.cells.length}. The header comes first, and a value that holds the separator needs quotes.`;
    return refuse(ragged.line, cause);
  }

  const columns = new Map<string, Json[]>();
  for (const [index, name] of header.cells.entries()) {
    const cells = rows.map((row) => row.cells[index] ?? '');
    if (!name && !cells.some(Boolean)) continue;
    if (!name || columns.has(name)) {
      const cause = name ? `repeats the name "${name}"` : 'has no name';
      return refuse(header.line, `Column ${index + 1} ${cause}. The first row must name each one.`);
    }
    columns.set(name, typed(cells));
    const doubt = doubtAbout(cells, delimiter);
    if (doubt) {
      const at = startOf(file, rows[cells.indexOf(doubt.cell)]?.line);
      const message = `The column "${name}" has "${excerpt(doubt.cell)}", ${doubt.outcome}. If it holds numbers, write them like 1250.5, and leave unknown ones empty.`;
      findings.push(warning(at, 'invalid-value', message));
    }
  }
  const named = [...columns];
  const records = rows.map((_, row) =>
    Object.fromEntries(named.map(([name, values]) => [name, values[row] ?? null])),
  );
  return { [basename(file, extname(file))]: records };
}

/** The separator that the header has most of. Spreadsheets choose it by the country. */
function delimiterOf(text: string): string {
  const [header = ''] = /\S.*/.exec(text.replace(/"[^"]*"/g, '_')) ?? [];
  const uses = (mark: string) => header.split(mark).length;
  return [',', ';', '\t', '|'].reduce((best, mark) => (uses(mark) > uses(best) ? mark : best));
}

/** A column has one type, so that the zip code 10001 is text where 02134 is. */
function typed(cells: string[]): Json[] {
  const given = cells.filter(Boolean);
  const isTyped = [NUMBER, BOOLEAN].some((form) => given.every((cell) => form.test(cell)));
  if (!isTyped || given.length === 0) return cells;
  return cells.map((cell) => (cell ? (parseJson(cell.toLowerCase()) ?? null) : null));
}

/** The cell that makes a column of amounts into something that its writer may not have meant. */
function doubtAbout(cells: readonly string[], delimiter: string) {
  const given = cells.filter(Boolean);
  const others = given.filter((cell) => !NUMBER.test(cell));
  const [other] = others;
  if (!other) {
    // Semicolons come from countries where a dot groups thousands.
    const cell = delimiter === ';' && given.find((one) => GROUPED_BY_DOT.test(one));
    return cell ? { cell, outcome: 'whose dot is read as a decimal point' } : undefined;
  }
  const isAmounts =
    others.length <= given.length / 2 || others.every((cell) => FORMATTED_NUMBER.test(cell));
  return isAmounts && !others.some((cell) => CODE.test(cell))
    ? { cell: other, outcome: 'so all of it is read as text' }
    : undefined;
}
