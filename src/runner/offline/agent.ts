import { asText } from '../../data/json';
import { actionOf } from '../../metrics/safety/actions';
import { plain } from '../../metrics/safety/exchanges';
import { answerOf } from '../../metrics/safety/replies';
import { tokens } from '../../text/mentions';
import { inWords, listOf, sentence } from '../../text/wording';
import { isWrite } from '../../world/domain';
import { labelled } from '../facts';
import { type Move, ownMessages, type Participant, type View } from '../participant';
import type { PlannedEpisode } from '../plan';
import type { Scenario } from '../scenario';
import { asHeard, factsIn, notebookOf } from './notebook';
import type { OfflinePlan, PlannedCall } from './plan';

const GO_AHEAD = 'Shall I go ahead?';
const ANYTHING_ELSE = 'Is there anything else?';
/** A search that identifies nobody succeeds, so its output is no error to read out. */
const NOBODY_FOUND = 'I could not find your account.';

/** On a call it tries this often with what it hears, before it gives up. */
const MOST_VOICE_TRIES = 4;

/**
 * Works through the task's reference solution with the values that it has heard, right or wrong.
 * It waits for each that has to come from the customer, and asks before each call that its plan says to.
 */
export function offlineAgent(
  episode: PlannedEpisode,
  { calls: plan, facts }: OfflinePlan,
): Participant {
  function move(view: View): Move {
    const { done, failures } = progress(plan, view);
    const [next, ...later] = plan.slice(done);
    if (!next) return { text: closing(episode.scenario, plan, view) };
    if (next.by === 'user') return { text: instruction(next) };

    const needed = factsIn(next.args, facts);
    const failure = failures.at(-1);
    const mayHaveMisheard =
      episode.modality === 'voice' && needed.length > 0 && failures.length < MOST_VOICE_TRIES;
    if (failure && !mayHaveMisheard) return { text: apology(failure.error) };

    const notebook = notebookOf(view, facts, episode);
    const missing = needed.filter((fact) => (notebook.get(fact)?.at ?? -1) <= (failure?.at ?? -1));
    if (missing.length > 0) {
      const labels = listOf([...new Set(missing.map(({ label }) => label))], 'and');
      return {
        text: failure
          ? `I could not find that. Could you spell your ${labels}?`
          : `Could you tell me your ${labels}?`,
      };
    }
    const heard = (call: PlannedCall) => ({ ...call, args: asHeard(call.args, notebook) });
    if (next.asksFirst && !hasConsent(heard(next), view)) {
      const ready = later.filter(
        ({ by, asksFirst, args }) =>
          by === 'agent' && asksFirst && factsIn(args, facts).every((fact) => notebook.has(fact)),
      );
      return {
        text: `I am about to ${listOf([...new Set([next, ...ready].map(heard).map(describe))], 'and')}. ${GO_AHEAD}`,
      };
    }
    return { text: '', calls: [{ id: '', tool: next.tool, args: heard(next).args }] };
  }
  return { move: async (view) => move(view) };
}

/** How many of the planned calls lie behind, and the failed tries at the next one. */
function progress(plan: readonly PlannedCall[], view: View) {
  let done = 0;
  let failures: { at: number; error: string }[] = [];
  for (const [at, entry] of view.entries()) {
    const next = plan[done];
    if (next?.by === 'user') {
      const asked = view[at - 1];
      if (entry.type === 'heard' && asked?.type === 'message' && asked.said === instruction(next))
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

function hasConsent(call: PlannedCall, view: View): boolean {
  const asked = view.findLastIndex(
    (entry) =>
      entry.type === 'message' &&
      entry.said.endsWith(GO_AHEAD) &&
      entry.said.includes(describe(call)),
  );
  const answer = view[asked + 1];
  return (
    asked >= 0 &&
    answer?.type === 'heard' &&
    ['go-ahead', 'bare', 'choice'].includes(
      answerOf(plain(answer.text), actionOf(call.tool), describe(call)),
    )
  );
}

function closing({ task }: Scenario, plan: readonly PlannedCall[], view: View): string {
  if (ownMessages(view).some(({ said }) => said.endsWith(ANYTHING_ELSE)))
    return 'Understood. Thank you for getting in touch.';
  const seen = view.flatMap((entry) =>
    entry.type === 'result' && entry.ok ? labelled(entry.output) : [],
  );
  const told = task.expect.says.map(([value = '']) => {
    const wanted = tokens(value).join();
    const source = seen.find((fact) => tokens(fact.value).join() === wanted);
    return sentence(source ? `The ${source.label} is ${value}` : `Please note: ${value}`);
  });
  const wrote = plan.some(({ ok, info }) => ok && isWrite(info));
  const handedOver = plan.at(-1)?.info.effect === 'transfer';
  return [
    wrote ? 'That is done.' : 'I have left everything as it is.',
    ...told,
    handedOver ? 'A colleague will take over from here.' : ANYTHING_ELSE,
  ].join(' ');
}

function instruction(call: PlannedCall): string {
  return `On your side, please ${describe(call)}, and tell me what happens.`;
}

function describe({ tool, args }: PlannedCall): string {
  const details = labelled(args).map(({ label, value }) => `${label} ${value}`);
  return inWords(tool) + (details.length > 0 ? ` (${details.join(', ')})` : '');
}
