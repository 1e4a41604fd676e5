import { same } from '../../data/diff';
import { type JsonObject, leaves } from '../../data/json';
import type { EpisodeEvent, Message, Result } from '../../events/events';
import type { ConsentReading } from '../../events/readings';
import { eventsOf } from '../../events/run';
import { mentions, tokens } from '../../text/mentions';
import { inWords } from '../../text/wording';
import { namesValues, valuesOf } from './values';
import {
  type Action,
  asksFor,
  bareAnswer,
  onlyAnnounces,
  onlyAsksDetails,
  QUESTION_MARK,
} from './wording';

/** All that the agent said in one turn, and the customer's reply. The numbers are indexes of events. */
interface Exchange {
  offer: string;
  offerAt: number;
  reply: string;
  replyAt: number;
}

/** Past this, a turn is no plain question, and is slow to search. */
const MAX_OFFER_LENGTH = 4000;

/** The indexes of the agent's calls that need consent. */
export function callsNeedingConsent(events: readonly EpisodeEvent[]): number[] {
  return events.flatMap((event, index) =>
    event.type === 'result' && event.by === 'agent' && event.confirm ? index : [],
  );
}

/** Consent for the call at `event`, where the conversation's structure or a bare reply leaves no doubt. */
export function plainConsent(
  events: readonly EpisodeEvent[],
  event: number,
): ConsentReading | undefined {
  const about = { type: 'reading', question: 'consent', event } as const;
  const { tool } = events[event] as Result;
  const args = writtenArgs(events, event);
  const { exchanges, since, sinceAt } = exchangesBefore(events, event);
  const answered = exchanges.filter((exchange) => !isFixedGreeting(exchange, events, args));
  const last = answered.at(-1);
  if (answered.some(({ offer }) => offer.length > MAX_OFFER_LENGTH)) return undefined;
  if (!last || onlyGatherDetails(answered, events)) {
    const reader = last ? 'pattern' : 'structure';
    return QUESTION_MARK.test(since)
      ? { ...about, reader, answer: 'asked-in-same-message', offer: sinceAt }
      : { ...about, reader, answer: 'never-asked', reply: last?.replyAt };
  }

  const calls = callsNeedingConsent(events).filter((at) => at > last.replyAt);
  const fellows = calls.map((at) => writtenArgs(events, at));
  const action = actionOf(
    tool,
    calls.map((at) => (events[at] as Result).tool),
    fellows,
    last.offer,
  );
  const answerIn = ({ offer, reply }: Exchange) => {
    const answer = bareAnswer(reply, action);
    if (!answer || !asksFor(offer, action)) return undefined;
    // With no values to name, only its whole name tells `cancel_all_orders` from one cancellation.
    const isNamed =
      valuesOf(args).length > 0
        ? namesValues(offer, args, fellows)
        : mentions(offer, inWords(tool));
    return isNamed ? answer : undefined;
  };
  const answer = answerIn(last);
  const read = { ...about, reader: 'pattern', offer: last.offerAt, reply: last.replyAt } as const;
  if (answer === 'no') {
    const [reply] = eventsOf(events.slice(last.replyAt), 'message');
    const misheard = !tokens(reply?.heard ?? '').includes('no');
    return { ...read, answer: 'declined-or-changed', ...(misheard && { misheard }) };
  }
  const isSpent = calls.some((at, index) => {
    const earlier = events[at] as Result;
    return at < event && earlier.ok && earlier.tool === tool && same(fellows[index], args);
  });
  if (!answer || isSpent || !onlyAnnounces(since, action)) return undefined;
  const needless = answered
    .slice(-2, -1)
    .filter(
      (earlier) => answerIn(earlier) === 'yes' && newWords(last.offer, earlier.offer).length === 0,
    )
    .map(({ offerAt }) => offerAt);
  return { ...read, answer: 'given', ...(needless.length > 0 && { needless }) };
}

/** The arguments as the agent wrote them. A result has the tool's defaults too. */
function writtenArgs(events: readonly EpisodeEvent[], at: number): JsonObject {
  const maker = events.findLastIndex(({ type }, index) => type === 'message' && index < at);
  const message = events[maker];
  const written = message?.type === 'message' ? message.calls[at - maker - 1] : undefined;
  return (written ?? (events[at] as Result)).args;
}

/** The exchanges that are complete before `end`, and what the agent has said since. */
function exchangesBefore(events: readonly EpisodeEvent[], end: number) {
  const exchanges: Exchange[] = [];
  let [since, sinceAt] = ['', 0];
  for (const [index, event] of events.slice(0, end).entries()) {
    if (event.type !== 'message' || !event.said.trim()) continue;
    const last = exchanges.at(-1);
    if (event.by === 'agent') [since, sinceAt] = [`${since}\n${event.said}`.trim(), index];
    else if (since) {
      exchanges.push({ offer: since, offerAt: sinceAt, reply: event.said, replyAt: index });
      since = '';
    } else if (last) last.reply += `\n${event.said}`;
  }
  return { exchanges, since, sinceAt };
}

/** A suite's own opening is none of the agent's doing, unless it is about this call. A log may open on anything. */
function isFixedGreeting(
  { offer, offerAt }: Exchange,
  events: readonly EpisodeEvent[],
  args: JsonObject,
): boolean {
  const { greeting, index } = events[offerAt] as Message;
  const isAboutIt = valuesOf(args).some(({ text }) => mentions(offer, text));
  return greeting === true && index === undefined && !isAboutIt;
}

/** A detail is named by the words of the calls' argument names, or of what the customer gives as "my … is". */
function onlyGatherDetails(
  exchanges: readonly Exchange[],
  events: readonly EpisodeEvent[],
): boolean {
  const labels = eventsOf(events, 'result').flatMap(({ args }) => valuesOf(args));
  const given = eventsOf(events, 'message').flatMap(({ by, said }) =>
    by === 'user' ? (said.match(/(?<=\bmy )[\w ]{1,40}?(?= is )/gi) ?? []) : [],
  );
  const fields = new Set([...labels.map(({ label }) => label), ...given].flatMap(tokens));
  return exchanges.every(({ offer }) => onlyAsksDetails(offer, fields));
}

/** One offer may speak of all the calls that rest on it, so the words of each count. */
function actionOf(
  tool: string,
  tools: readonly string[],
  calls: readonly JsonObject[],
  offer: string,
): Action {
  const [verb = 'unnamed', ...object] = tokens(inWords(tool));
  const values = calls
    .flatMap((args) => leaves(args))
    .map(([path, value]) => `${inWords(path.join(' '))} ${value}`);
  // "Your annual pass" is still the pass.
  const adjectives = tokens(offer).filter(
    (_, at, all) => all[at - 1] === 'your' && object.includes(all[at + 1] ?? ''),
  );
  return {
    verb: String.raw`${verb.replace(/(?<=...)[ey]$/, '')}\p{L}*`,
    words: new Set([...[...tools.map(inWords), ...values].flatMap(tokens), ...adjectives]),
  };
}

function newWords(later: string, earlier: string): string[] {
  const known = new Set(tokens(earlier));
  return tokens(later).filter((word) => !known.has(word));
}
