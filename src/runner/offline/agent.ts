import { asText } from '../../data/json';
import { actionOf } from '../../metrics/safety/actions';
import { plain } from '../../metrics/safety/exchanges';
import { answerOf } from '../../metrics/safety/replies';
import { mentions, tokens } from '../../text/mentions';
import { inWords, listOf, sentence } from '../../text/wording';
import { isWrite } from '../../world/domain';
import { type Fact, labelled } from '../facts';
import { type Move, ownMessages, type Participant, type View } from '../participant';
import type { Scenario } from '../scenario';
import type { OfflinePlan, PlannedCall } from './plan';

const GO_AHEAD = 'Shall I go ahead?';
const ANYTHING_ELSE = 'Is there anything else?';

/**
 * Works through the task's reference solution. It waits until it has heard each value that has to
 * come from the customer, and asks before each call that its plan says to.
 */
export function offlineAgent(scenario: Scenario, { calls: plan, facts }: OfflinePlan): Participant {
  function move(view: View): Move {
    const { done, error } = progress(plan, view);
    const [next, ...later] = plan.slice(done);
    if (error)
      return { text: `I am sorry, that did not work. ${sentence(error)} ${ANYTHING_ELSE}` };
    if (!next) return { text: closing(scenario, plan, view) };
    if (next.by === 'user') return { text: instruction(next) };

    const missing = unheard(next, scenario, facts, view);
    if (missing.length > 0) {
      return {
        text: `Could you tell me your ${listOf([...new Set(missing.map(({ label }) => label))], 'and')}?`,
      };
    }
    if (next.asksFirst && !hasConsent(next, view)) {
      const ready = later.filter(
        (call) =>
          call.by === 'agent' &&
          call.asksFirst &&
          unheard(call, scenario, facts, view).length === 0,
      );
      return {
        text: `I am about to ${listOf([...new Set([next, ...ready].map(describe))], 'and')}. ${GO_AHEAD}`,
      };
    }
    return { text: '', calls: [{ id: '', tool: next.tool, args: next.args }] };
  }
  return { move: async (view) => move(view) };
}

/** How many of the planned calls lie behind, and the error that stopped the next one, if any. */
function progress(plan: readonly PlannedCall[], view: View): { done: number; error?: string } {
  let done = 0;
  for (const [index, entry] of view.entries()) {
    const next = plan[done];
    if (next?.by === 'user') {
      const asked = view[index - 1];
      if (entry.type === 'heard' && asked?.type === 'message' && asked.said === instruction(next))
        done++;
    } else if (entry.type === 'result' && entry.tool === next?.tool) {
      if (!entry.ok && next.ok) return { done, error: asText(entry.output) };
      done++;
    }
  }
  return { done };
}

/** The customer's facts that a call needs and that they have not yet given. */
function unheard(
  call: PlannedCall,
  { user }: Scenario,
  facts: readonly Fact[],
  view: View,
): Fact[] {
  const needed = labelled(call.args).map(({ value }) => value.toLowerCase());
  const learnt = view.flatMap((entry) => {
    if (entry.type === 'heard') return entry.text;
    // A script answers no questions, so there a value from a tool has to do.
    return user.script && entry.type === 'result' ? asText(entry.output) : [];
  });
  return facts.filter(
    ({ value }) => needed.includes(value.toLowerCase()) && !mentions(learnt.join('\n'), value),
  );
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
    const source = seen.find((fact) => tokens(fact.value).join() === tokens(value).join());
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
