import { cpus } from 'node:os';
import { calls } from './calls';
import { grading } from './grading';
import { largeRuns } from './large-runs';
import { lenses } from './lenses';
import { lint } from './lint';
import { logs } from './logs';
import { longEpisode } from './long-episode';
import type { Figure } from './measure';
import { mind } from './mind';
import { runsView } from './runs-view';
import { scaling } from './scaling';
import { startUp } from './start-up';

const BENCHES: Record<string, () => Promise<Figure[]>> = {
  'start-up': startUp,
  grading,
  lenses,
  lint,
  mind,
  'large-runs': largeRuns,
  logs,
  'runs-view': runsView,
  'long-episode': longEpisode,
  scaling,
  calls,
};

async function main(): Promise<void> {
  const chosen = process.argv.slice(2);
  const figures: Figure[] = [];
  for (const [name, bench] of Object.entries(BENCHES)) {
    if (chosen.length === 0 || chosen.includes(name)) figures.push(...(await bench()));
  }
  const missed = ({ value, goal, atLeast }: Figure) =>
    goal !== undefined && !(atLeast ? value >= goal : value <= goal);
  console.log(`\n${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}`);
  for (const figure of figures) {
    const { work, value, unit, goal } = figure;
    const against =
      goal === undefined
        ? ''
        : `goal ${Number(goal.toPrecision(3))} ${unit}${missed(figure) ? ': MISSED' : ''}`;
    console.log(
      `${work.padEnd(62)} ${`${Number(value.toPrecision(3))} ${unit}`.padStart(10)}   ${against}`,
    );
  }
  if (figures.some(missed)) process.exitCode = 1;
}

void main();
