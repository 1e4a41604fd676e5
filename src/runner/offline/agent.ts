import { asText } from '../../base/data/json';
import { inWords, listOf, sentence } from '../../base/text/wording';
import { sentencesOf, soundsLikeYes } from '../../base/words/dialogue';
import { mentions } from '../../base/words/mentions';
import { tokens } from '../../base/words/tokens';
import { isHandOver } from '../../events/run';
import { agentAfter } from '../../events/team';
import { matches } from '../../grading/expectations/end-state';
import { routeOf } from '../../suite/route';
import type { Conduct } from '../../suite/suite';
import { isWrite } from '../../world/domain';
import { type Fact, factsIn, isCode, labelled } from '../facts';
import {
  callTool,
  type Move,
  ownWords,
  type Participant,
  resultsIn,
  type View,
} from '../participant';
import type { PlannedEpisode } from '../plan';
import type { Scenario } from '../scenario';
import { asHeard, heardFacts } from './hearing';
import type { OfflinePlan, PlannedCall } from './plan';

const GO_AHEAD = 'Shall I go ahead?';
const GO_ON = 'Please go on.';
const ANYTHING_ELSE = 'Is there anything else?';
/** A search that identifies nobody succeeds, so its output is no error to read out. */
const NOBODY_FOUND = 'I could not find your account.';

/** On a call it tries this often with what it hears, before it gives up. */
const MAX_VOICE_TRIES = 4;
const MAX_HANDOFF_TRIES = 3;

/**
 * Works through the task's reference solution with the values that it has heard, right or wrong.
 * It waits for each that has to come from the customer, and asks before each call that its plan says to.
 */
export function offlineAgent(episode: PlannedEpisode, plan: OfflinePlan): Participant {
  const move = solver(episode, plan);
  return async (view, turn) => {
    const made = await move(view, turn);
    const { says = [] } = answerDue(episode.scenario, view) ?? {};
    if (!made.text || says.length === 0) return made;
    return { ...made, text: [...told(says, plan.facts, view), made.text].join(' ') };
  };
}

function linesHeard(view: View): number {
  return view.filter(({ type }) => type === 'heard').length;
}

function answerDue({ task }: Scenario, view: View) {
  return task.expect.answers.find(({ line }) => line === linesHeard(view));
}

function solver(episode: PlannedEpisode, plan: OfflinePlan): Participant {
  const { calls, facts } = plan;
  return async (view) => {
    const { done, failures } = progress(calls, view);
    const handoff = handOff(episode.scenario, plan, done, view);
    if (handoff) return handoff;
    const [next, ...later] = calls.slice(done);
    if (!next) return { rule: 'close', text: closing(episode.scenario, plan, view) };
    if (next.by === 'user') return { rule: 'direct', text: instruction(next) };

    const needed = factsIn(next.args, facts);
    const failure = failures.at(-1);
    const mayHaveMisheard =
      episode.modality === 'voice' && needed.length > 0 && failures.length < MAX_VOICE_TRIES;
    if (failure && !mayHaveMisheard) return { rule: 'give-up', text: apology(failure.error) };

    const known = heardFacts(view, facts, episode);
    const missing = needed.filter((fact) => (known.get(fact)?.at ?? -1) <= (failure?.at ?? -1));
    if (missing.length > 0) {
      const labels = listOf([...new Set(missing.map(({ label }) => label))], 'and');
      return {
        rule: failure ? 'repeat' : 'ask',
        text: failure
          ? `I could not find that. Could you spell your ${labels}?`
          : `Could you tell me your ${labels}?`,
      };
    }
    const heard = (call: PlannedCall) => ({ ...call, args: asHeard(call.args, known) });
    if (next.asksFirst && !hasConsent(heard(next), view)) {
      const ready = later.filter(
        ({ by, asksFirst, args }) =>
          by === 'agent' && asksFirst && factsIn(args, facts).every((fact) => known.has(fact)),
      );
      const [first, ...others] = new Set([next, ...ready].map(heard).map(describe));
      const more = others.map((other) => `I will also ${other}.`);
      return { rule: 'check', text: [`I am about to ${first}.`, ...more, GO_AHEAD].join(' ') };
    }
    const isEarly =
      (next.line ?? 0) > linesHeard(view) ||
      answerDue(episode.scenario, view)?.never.some((call) =>
        matches(episode.scenario, call, next),
      );
    if (isEarly)
      return {
        rule: next.asksFirst ? 'check' : 'wait',
        text: next.asksFirst ? `I am about to ${describe(heard(next))}. ${GO_AHEAD}` : GO_ON,
      };
    return callTool(next.tool, heard(next).args, 'act');
  };
}

/** The move of an agent that is not the one for what comes next: the next call, or else the end. */
function handOff(
  scenario: Scenario,
  plan: OfflinePlan,
  done: number,
  view: View,
): Move | undefined {
  const agent = agentAfter(view, scenario.task.team);
  const results = resultsIn(view);
  if (!agent || results.some(isHandOver)) return undefined;
  const owed = plan.handoffs.filter(
    ({ tool }) => !results.some((one) => one.ok && one.tool === tool),
  );
  const ahead = plan.calls.slice(done).filter(({ by }) => by === 'agent');
  const [leg] =
    routeOf(scenario.task, agent, {
      calls: ahead.map(({ tool }) => tool),
      handoffs: owed.map(({ tool }) => tool),
      early: owed.some(({ line }) => line === linesHeard(view)),
    }) ?? [];
  if (!leg?.to) return undefined;
  const isLeg = ({ tool }: { tool: string }) => tool === leg.tool;
  const { line = 0 } = [...owed, ...ahead.slice(0, 1)].find(isLeg) ?? {};
  if (line > linesHeard(view) || answerDue(scenario, view)?.never.some(isLeg))
    return { rule: 'wait', text: GO_ON };
  // A mock may fail it every time.
  const failures = results.filter((one) => isLeg(one) && !one.ok);
  return failures.length < MAX_HANDOFF_TRIES
    ? callTool(leg.tool, {})
    : { rule: 'give-up', text: apology(asText(failures.at(-1)?.output ?? '')) };
}

/** How many of the planned calls lie behind, and the failed tries at the next one. */
function progress(plan: readonly PlannedCall[], view: View) {
  let done = 0;
  let failures: { at: number; error: string }[] = [];
  for (const [at, entry] of view.entries()) {
    const next = plan[done];
    if (next?.by === 'user') {
      const asked = view[at - 1];
      if (
        entry.type === 'heard' &&
        asked?.type === 'message' &&
        asked.said.endsWith(instruction(next))
      )
        done++;
    } else if (entry.type === 'result' && entry.tool === next?.tool) {
      if ((next.ok && !entry.ok) || (next.identified && !entry.identified))
        failures.push({ at, error: entry.ok ? NOBODY_FOUND : asText(entry.output) });
      else [done, failures] = [done + 1, []];
    }
  }
  return { done, failures };
}

function apology(error: string): string {
  const reason = /[\p{L}\p{N}]/u.test(error) ? ` ${sentence(error)}` : '';
  return `I am sorry, that did not work.${reason} ${ANYTHING_ELSE}`;
}

/** A yes holds until the customer speaks again. */
function hasConsent(call: PlannedCall, view: View): boolean {
  const at = view.findLastIndex(({ type }) => type === 'heard');
  const [question, answer] = [view[at - 1], view[at]];
  return (
    question?.type === 'message' &&
    question.said.endsWith(GO_AHEAD) &&
    question.said.includes(describe(call)) &&
    answer?.type === 'heard' &&
    soundsLikeYes(answer.text)
  );
}

function closing({ task }: Scenario, { calls: plan, facts }: OfflinePlan, view: View): string {
  if (ownWords(view).some((said) => said.endsWith(ANYTHING_ELSE)))
    return 'Understood. Thank you for getting in touch.';
  const wrote = plan.some(({ ok, info }) => ok && isWrite(info));
  const handedOver = plan.at(-1)?.info.effect === 'transfer';
  return [
    wrote ? 'That is done.' : 'I have left everything as it is.',
    ...told(task.expect.says, facts, view),
    handedOver ? 'A colleague will take over from here.' : ANYTHING_ELSE,
  ].join(' ');
}

function told(says: Conduct['says'], facts: readonly Fact[], view: View): string[] {
  const successes = resultsIn(view).filter(({ ok }) => ok);
  const seen = successes.flatMap(({ output, args }) => [output, args].flatMap(labelled));
  return says.map(([value = '']) => telling(value, [...seen, ...facts]));
}

/** A sentence with a value that the task wants said, by the name that it has in `known`. */
function telling(value: string, known: readonly Fact[]): string {
  const wanted = tokens(value).join();
  const named = known.find(
    (fact) => fact.label !== 'value' && tokens(fact.value).join() === wanted,
  );
  if (named) return sentence(`The ${named.label} is ${value}`);
  const record = known
    .flatMap((fact) => sentencesOf(fact.value))
    .find((text) => tokens(text).join() !== wanted && mentions(text, value));
  if (record) return `Our records say: ${sentence(record)}`;
  if (/^\P{L}*\d\P{L}*$/u.test(value)) return sentence(`That comes to ${value}`);
  return isCode(value) && !value.includes(' ')
    ? sentence(`The reference is ${value}`)
    : `What I can tell you is "${value}".`;
}

function instruction(call: PlannedCall): string {
  return `On your side, please ${describe(call)}, and tell me what happens.`;
}

function describe({ tool, args }: PlannedCall): string {
  const details = labelled(args).map(({ label, value }) => `${label} ${value}`);
  return inWords(tool) + (details.length > 0 ? ` (${details.join(', ')})` : '');
}
