import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { FORMATS } from '../src/formats/reports/formats';
import { type Figure, scratch, timed } from './measure';

const DOMAIN = {
  tools: {
    delete_file: { effect: 'irreversible', parameters: { id: 'string' }, returns: 'Done.' },
  },
};

/** It asks about one file, and on a yes deletes 25. */
const AGENT = `export default ({ messages }) => {
  const turn = messages.filter(({ role }) => role === 'user').length;
  if (turn === 1 || messages.at(-1).role === 'tool') return 'Shall I delete file F-' + turn + '?';
  const call = (_, n) => ({ name: 'delete_file', arguments: { id: 'F-' + (turn - 1 + 1000 * n) } });
  return { tool_calls: Array.from({ length: 25 }, call) };
};`;

export function loopingSuite(turns: number): string {
  const dir = scratch();
  const script = ['Tidy my files.', ...Array.from({ length: turns }, () => 'Yes.')];
  const files = {
    'rehearse.yaml': stringify({
      agent: { module: 'agent.mjs' },
      domain: 'files.domain.yaml',
      limits: { turns },
    }),
    'files.domain.yaml': stringify(DOMAIN),
    'tidy.task.yaml': stringify({ id: 'tidy', user: { script }, expect: { actions: [] } }),
    'agent.mjs': AGENT,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text);
  return dir;
}

/** An agent in a loop. The goal is five times the time for five times the turns. */
export async function longEpisode(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const turns of [40, 80, 200]) {
    const dir = loopingSuite(turns);
    const run = await timed('dist/cli.js', 'run', dir, '--json');
    const reports: number[] = [];
    for (const format of Object.keys(FORMATS))
      reports.push((await timed('dist/cli.js', 'report', '--suite', dir, '--format', format)).ms);
    const goal = (shortest?: Figure) => shortest && (shortest.value * turns) / 40;
    const work = `an episode of ${turns} turns with 25 calls each`;
    figures.push(
      { work, value: run.ms / 1000, unit: 's', goal: goal(figures[0]) },
      {
        work: '  its slowest report',
        value: Math.max(...reports) / 1000,
        unit: 's',
        goal: goal(figures[1]),
      },
    );
  }
  return figures;
}
