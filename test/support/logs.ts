import { join, sep } from 'node:path';
import { openLogs } from '../../src/formats/logs/open';
import { workspace } from './workspace';

export const lines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

/** The recordings and problems of paths in a folder, which is left out of their places. */
export function readLogs(dir, ...paths) {
  const logs = openLogs(paths.map((path) => join(dir, path)));
  try {
    const inFolder = (_, value) =>
      typeof value === 'string' ? value.replaceAll(dir + sep, '') : value;
    return JSON.parse(JSON.stringify([...logs.read()], inFolder));
  } finally {
    logs.close();
  }
}

/** What a file named `log` holds, given as bytes, text or data. */
export function readLog(content) {
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  return readLogs(
    workspace({ log: Buffer.isBuffer(content) ? content : Buffer.from(text) }),
    'log',
  );
}

/** A line for each thing said or done. A problem comes last, after a `!`. */
export function told(recording) {
  if (typeof recording === 'string') return [`!! ${recording}`];
  const { system, messages, problem } = recording;
  const resultOf = ({ ok, output, doubtful }) =>
    `${doubtful ? 'in doubt' : ok ? 'gave' : 'failed'} ${output}`.trim();
  return [
    ...(system ? [`system: ${system}`] : []),
    ...messages.flatMap(({ by, text, calls }) => [
      ...(text || calls.length === 0 ? [`${by}: ${text}`] : []),
      ...calls.map(
        ({ tool, args, result }) =>
          `${tool} ${JSON.stringify(args)} ${result ? resultOf(result) : 'unanswered'}`,
      ),
    ]),
    ...(problem ? [`! ${problem}`] : []),
  ];
}
