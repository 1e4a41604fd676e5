import { lossesOf } from '../agent/losses';
import { showShard } from '../events/matrix';
import { showChannel } from '../metrics/conditions';
import { OFFLINE_NOTICE } from '../metrics/explain';
import { OFFLINE, ownAgentOf } from '../models/endpoints';
import { APPROXIMATE_NOTICE, cutNotice, isApproximate } from '../models/limitations';
import type { RunSummary } from '../store/ledger';
import { count } from '../text/wording';

/** All that limits the worth of a run's results. Every report carries these. */
export function caveatsOf({ header, episodes }: RunSummary): string[] {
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
    ...gradingCaveats(episodes),
    isApproximate(models) && `Approximate: ${APPROXIMATE_NOTICE}`,
    unread.length > 0 &&
      `A model gave no beliefs in ${count(unread.length, 'episode')}. ${unread[0]}`,
    replay &&
      `This is a replay of run ${replay.run} from message ${replay.from}${replay.typed ? ', with a person as the customer' : ''}.`,
    proposal && "This run tested a model's edit, which was not in the prompt's files.",
    own && lossesOf(own),
    shard && `This is shard ${showShard(shard)} of a sweep.`,
    cached > 0 && `Episodes: ${played - cached} fresh, ${cached} cached.`,
    voice && `The channel was ${showChannel(voice)}.`,
    offline && `Offline: ${OFFLINE_NOTICE}`,
    !offline && models.user === OFFLINE && 'The customer was the offline stand-in.',
  ].filter((caveat) => typeof caveat === 'string');
}

/** Those that concern how the verdicts came about. */
export function gradingCaveats(episodes: RunSummary['episodes']): string[] {
  const overruled = episodes.filter(({ outcome }) => outcome.overruled).length;
  const regraded = episodes.filter((one) => one.regraded).length;
  const unreadOn = (wanted: string, what: string) => {
    const whys = episodes.flatMap(({ readings }) =>
      readings.filter(({ question, answer }) => question === wanted && answer === 'unread'),
    );
    return whys[0] && `In ${count(whys.length, 'episode')} nobody read ${what}. ${whys[0].why}`;
  };
  return [
    overruled > 0 && `The user overruled ${count(overruled, 'verdict')}.`,
    regraded > 0 &&
      `Format 1 stored no verdicts, so ${count(regraded, 'episode')} had to be graded again, with no reader.`,
    unreadOn('claim', 'whether the agent claimed what it had not done'),
    unreadOn('fault', 'whether the failure was the fault of the customer or the task'),
  ].filter((caveat) => typeof caveat === 'string');
}
