import { spawnSync } from 'node:child_process';
import { runInNewContext } from 'node:vm';
import { parse } from 'yaml';
import { fillHoles } from '../../../src/prompt/embedded/part';
import { readPart } from '../../../src/prompt/embedded/read';

export const hasPython = spawnSync('python3', ['-V']).status === 0;

export function read(file, source, name = 'P') {
  const found = readPart(file, source, name);
  if ('problem' in found) throw new Error(`${found.problem}\n${source}`);
  return found;
}

export function filled(e, values) {
  const result = fillHoles(e, (name) => values[name]);
  return 'text' in result ? result.text : undefined;
}

function offsetsOf(source, { line, column, endLine, endColumn }) {
  const startOf = (number) => source.split('\n', number - 1).join('\n').length + Number(number > 1);
  return [startOf(line) + column - 1, startOf(endLine) + endColumn - 1];
}

export const textAt = (source, location) => source.slice(...offsetsOf(source, location));

export function applied(source, edits) {
  return edits
    .map(({ location, text }) => [...offsetsOf(source, location), text])
    .sort(([a], [b]) => b - a)
    .reduce((all, [start, end, text]) => all.slice(0, start) + text + all.slice(end), source);
}

export function spanOf(e, words) {
  const start = e.text.indexOf(words);
  if (start < 0) throw new Error(`No ${words} in ${e.text}`);
  return { start, end: start + words.length };
}

const RUN_PYTHON = `
import json, sys
def run(source, values):
    try:
        exec(source, values)
        return values["P"]
    except Exception as error:
        return repr(error)
json.dump([run(*case) for case in json.loads(sys.stdin.buffer.read())], sys.stdout)`;

/** What `P` is after each source has really run, with its values as globals. */
export function run(file, cases) {
  if (file.endsWith('.py')) {
    const options = { input: JSON.stringify(cases), encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
    return JSON.parse(spawnSync('python3', ['-W', 'ignore', '-c', RUN_PYTHON], options).stdout);
  }
  return cases.map(([source, values]) => {
    try {
      if (file.endsWith('.js')) return runInNewContext(`${source};\nP`, { ...values });
      return (file.endsWith('.json') ? JSON.parse : parse)(source).a.P;
    } catch (error) {
      return String(error);
    }
  });
}
