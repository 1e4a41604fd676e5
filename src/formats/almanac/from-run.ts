import { groupBy } from '../../base/data/collections';
import { asText } from '../../base/data/json';
import type { EpisodeEvent, RunHeader } from '../../events/events';
import type { Correction, MentalModel } from '../../events/mental-model';
import { actionsOf, boardOf } from '../../metrics/mind/actions';
import { accountsOf } from '../../metrics/mind/beliefs';
import { readCorrections } from '../../store/notes';
import { StoredRun } from '../../store/stored-run';
import { cellsOf } from '../../world/domains/map-task/grid';
import { accuracyOf } from '../../world/domains/map-task/score';
import { LABEL_KEYS, type LabelSource, type Session, type SessionStep, SOURCES } from './session';

/** What one source says of one action. */
type SourcedLabels = MentalModel & { source: LabelSource };

/** The episodes of a stored run, each with the most trusted labels that it has. `predictions` fill in where there is no other. */
export async function sessionsOfRun(
  suiteDir: string,
  file: string,
  predictions: boolean,
): Promise<Session[]> {
  const stored = new StoredRun(file);
  const { header, episodes } = await stored.summary();
  // A copied file opens by its own name, and its corrections are stored under that.
  const names = [header.id, stored.id];
  const all = (await readCorrections(suiteDir)).filter(({ run }) => names.includes(run));
  const byEpisode = groupBy(all, ({ episode }) => episode);
  const sessions: Session[] = [];
  for (const { id } of episodes.map(({ outcome }) => outcome)) {
    const events = (await stored.episode(id)) as EpisodeEvent[];
    const steps = stepsOf(events, header, byEpisode.get(id) ?? [], predictions);
    if (steps.length > 0)
      sessions.push({ id, visible: boardOf(events)?.visible, profiles: {}, steps });
  }
  return sessions;
}

function stepsOf(
  events: readonly EpisodeEvent[],
  header: RunHeader,
  corrections: readonly Correction[],
  predictions: boolean,
): SessionStep[] {
  const start = Date.parse(header.startedAt);
  const actions = actionsOf(events);
  const corrected = corrections.map(
    ({ action, labels }) => ({ ...labels, action, source: 'user' }) as const,
  );
  const accounts = [...accountsOf(events, header.weights).values()].flat();
  const told = accounts.filter(
    ({ source }) => predictions || (source !== 'model' && source !== 'local'),
  );
  const offers = groupBy([...corrected, ...told], ({ action }) => action);
  return actions.map(({ event, side: _side, ...action }, at) => ({
    action,
    ...mostTrusted(offers.get(event) ?? []),
    // Events have no times, and the format needs some to give the order.
    timestamp: new Date(start + at * 1000).toISOString().replace('Z', '000Z'),
    ...(!header.recorded && { simulated: true as const }),
    ...detailsOf(events, event),
  }));
}

/** Each label is chosen by itself, since a correction may set only one. */
function mostTrusted(offers: readonly SourcedLabels[]): Pick<SessionStep, 'labels' | 'sources'> {
  const order = Object.keys(SOURCES);
  const ranked = offers.toSorted((a, b) => order.indexOf(a.source) - order.indexOf(b.source));
  const chosen = LABEL_KEYS.flatMap((key) => {
    const offer = ranked.find((one) => one[key]);
    return offer ? [{ key, offer }] : [];
  });
  return {
    labels: Object.fromEntries(chosen.map(({ key, offer }) => [key, offer[key]])),
    sources: Object.fromEntries(chosen.map(({ key, offer }) => [key, offer.source])),
  };
}

function detailsOf(events: readonly EpisodeEvent[], at: number): Partial<SessionStep> {
  const event = events[at];
  const board = boardOf(events);
  if (event?.type !== 'result') return {};
  if (!board) return { args: event.args };
  const canvas = asText(event.changes.find(({ path }) => path[0] === 'canvas')?.value ?? '');
  const drawn = cellsOf(canvas);
  const accuracy = board.route && drawn.length > 0 ? accuracyOf(board.route, drawn) : undefined;
  return { canvas: canvas || undefined, accuracy };
}
