import type { RunHeader } from '../../src/events/events';
import { isTriaged } from '../../src/metrics/triage';

const MAX_RUNS = 10;

/** The episodes behind a figure. */
export interface Focus {
  title: string;
  episodes: readonly string[];
  /** The metric whose turns are of interest. */
  metric?: string;
}

/** What the user has chosen, opened and typed in one run. It outlives a reload. */
export interface Choices {
  run: string;
  tab: 'overview' | 'episodes';
  focus?: Focus;
  /** Until the user chooses an episode, the page does. */
  selected?: string;
  open: Record<string, boolean | undefined>;
  typed: Record<string, string | undefined>;
  scroll?: number;
}

/** `kept` holds those of the runs that were shown last, the latest first. */
export function choicesFor(
  { id, sweep, replay, recorded, episodes }: RunHeader,
  kept: readonly Choices[],
): Choices[] {
  const takenOver = replay?.typed && kept.find(({ run }) => run === replay.run);
  const own = kept.find(({ run }) => run === id) ?? {
    run: id,
    tab: sweep || (isTriaged({ recorded }) && episodes > 1) ? 'overview' : 'episodes',
    // Whoever studies the lanes does so run after run, and ALMANAC's sessions are opened for them.
    open: { lanes: recorded?.format === 'almanac' || kept[0]?.open.lanes },
    typed: { line: takenOver ? takenOver.typed.line : undefined },
  };
  return [own, ...kept.filter((one) => one !== own)].slice(0, MAX_RUNS);
}
