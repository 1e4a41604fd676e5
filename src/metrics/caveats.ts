import { count, listOf } from '../base/text/wording';
import { showShard } from '../events/matrix';
import { OFFLINE_NOTICE } from '../grading/explain';
import { ownAgentCaveat } from '../grading/own-agent';
import { OFFLINE, ownAgentOf } from '../models/endpoints';
import { APPROXIMATE_NOTICE, cutNotice, isApproximate } from '../models/limitations';
import { showChannel } from './conditions';
import type { RunSummary } from './ledger';
import { showMarks } from './marks';
import { missingFromRun } from './run-metrics';

const DAY_MS = 86_400_000;

/** All that limits the worth of a run's results. Every report carries these. */
export function caveatsOf(run: RunSummary): string[] {
  const { header, episodes } = run;
  const { replay, proposal, offline, models } = header;
  const voice = episodes.find(({ outcome }) => outcome.voice)?.outcome.voice;
  const own = ownAgentOf(models);
  const { shard } = header.sweep ?? {};
  const cached = episodes.filter(({ digest }) => digest.cached).length;
  const unread = episodes.flatMap(({ mindProblem }) => mindProblem ?? []);
  const cut = episodes.flatMap(({ digest }) => digest.cut ?? []);
  const played = episodes.filter(({ outcome }) => outcome.ending?.reason !== 'not-started').length;
  return [
    cut.length > 0 && `${cutNotice(cut)} This touched ${count(cut.length, 'episode')}.`,
    showMissing(run),
    ...resultCaveats(run),
    isApproximate(models) && `Approximate: ${APPROXIMATE_NOTICE}`,
    unread.length > 0 &&
      `A model gave no beliefs in ${count(unread.length, 'episode')}. ${unread[0]}`,
    replay &&
      `This is a replay of run ${replay.run} from message ${replay.from}${replay.typed ? ', with a person as the customer' : ''}.`,
    proposal && "This run tested a model's edit, which was not in the prompt's files.",
    own && ownAgentCaveat(own),
    shard && `This is shard ${showShard(shard)} of a sweep.`,
    cached > 0 && `Episodes: ${played - cached} fresh, ${cached} cached.`,
    voice && `The channel was ${showChannel(voice)}.`,
    offline && `Offline: ${OFFLINE_NOTICE}`,
    !offline && models.user === OFFLINE && 'The customer was the offline stand-in.',
  ].filter((caveat) => typeof caveat === 'string');
}

/** Those on how the results came about, which the panel's page cannot work out by itself. */
export function resultCaveats(run: RunSummary): string[] {
  const { header, episodes } = run;
  const { sweep, servers, replay, startedAt } = header;
  const overruled = episodes.filter(({ outcome }) => outcome.overruled).length;
  const regraded = episodes.filter((one) => one.regraded).length;
  const unreadOn = (wanted: string, what: string) => {
    const whys = episodes.flatMap(({ readings }) =>
      readings.filter(({ question, answer }) => question === wanted && answer === 'unread'),
    );
    return whys[0] && `In ${count(whys.length, 'episode')} nobody read ${what}. ${whys[0].why}`;
  };
  return [
    showDamage(run),
    ...showMarks(run),
    header.varied &&
      `These are a model's variations of a failure, played ${header.varied.base ? 'with' : 'without'} a proposed edit. They are no tasks of the suite.`,
    header.recorded?.sampledFrom &&
      `This is a random sample of ${header.episodes} of ${count(header.recorded.sampledFrom, 'conversation')}.`,
    header.hunt &&
      "These are a hunt's attempts. One that passed does not show that a rule is safe.",
    ...[...servedOf(run)].map(showServed),
    servers && `Its shards ran on different servers: ${listOf(servers, 'and')}.`,
    sweep?.keptClock &&
      Date.parse(startedAt) - Date.parse(sweep.clock) > DAY_MS &&
      showKeptClock(sweep.clock),
    replay?.unseen &&
      `The MCP server started afresh, and never got ${count(replay.unseen, 'kept write')}.`,
    overruled > 0 && `The user overruled ${count(overruled, 'verdict')}.`,
    regraded > 0 &&
      `Format 1 stored no verdicts, so ${count(regraded, 'episode')} had to be graded again, with no reader.`,
    unreadOn('claim', 'whether the agent claimed what it had not done'),
    unreadOn('fault', 'whether the failure was the fault of the customer or the task'),
  ].filter((caveat) => typeof caveat === 'string');
}

/** For each model that was asked for, the names that its server gave, each with its number of episodes. */
export function servedOf({ episodes }: RunSummary): Map<string, Map<string, number>> {
  const byModel = new Map<string, Map<string, number>>();
  for (const { model, served } of episodes.flatMap((one) => one.served ?? [])) {
    const names = byModel.get(model) ?? new Map<string, number>();
    byModel.set(model, names.set(served, (names.get(served) ?? 0) + 1));
  }
  return byModel;
}

function showServed([model, names]: [string, Map<string, number>]): string | false {
  if (names.size === 1)
    return !names.has(model) && `The server of ${model} calls it ${[...names.keys()]}.`;
  const shares = [...names].map(([name, episodes]) => `${name} (${count(episodes, 'episode')})`);
  return `${model} was answered by ${listOf(shares, 'and')}, so these results mix models.`;
}

export function showKeptClock(clock: string): string {
  return `The time, as in {{now}}, is kept from an earlier sweep: ${clock.slice(0, 16).replace('T', ' ')} UTC. To renew it, start a new sweep without the cache, or set "now" in rehearse.yaml.`;
}

export function showMissing(run: RunSummary): string | false {
  const { header, episodes } = run;
  const missing = missingFromRun(run);
  if (missing === 0) return false;
  const unlisted = header.episodes - episodes.length;
  const listed = unlisted > 0 ? ` Only ${missing - unlisted} of those are listed.` : '';
  const remedy = header.sweep ? ' Resume the sweep to play the rest.' : '';
  return `The run lacks ${missing} of its ${count(header.episodes, 'planned episode')}.${listed}${remedy}`;
}

export function showDamage({ damage = [] }: RunSummary): string | false {
  const lines = [...new Set(damage.map(({ line }) => String(line)))];
  if (lines.length === 0) return false;
  const lost = damage.flatMap(({ episode }) => episode ?? []);
  const loss = lost.length > 0 ? `, which loses ${listOf(lost, 'and')}` : '';
  return `The run's file is damaged at ${lines.length > 1 ? 'lines' : 'line'} ${listOf(lines, 'and')}${loss}.`;
}
