import { isObject } from '../../base/data/json';
import { pairUp } from '../../base/data/pairing';
import { matches } from '../../grading/expectations/end-state';
import { traitsOf } from '../../grading/safety-rules';
import type { ViolationKind } from '../../prompt/context';
import { invites } from '../../prompt/link';
import { type Call, findTool, type ToolInfo } from '../../world/domain';
import type { CallResult } from '../../world/world';
import { type Fact, factsOf } from '../facts';
import type { Scenario } from '../scenario';
import { completed } from './arguments';
import { findIdentification } from './identify';

export interface PlannedCall extends Call {
  info: ToolInfo;
  /** False where the reference solution itself gets an error, as from a mock. */
  ok: boolean;
  /** It is known to identify the customer. */
  identified?: true;
  asksFirst: boolean;
}

/** What the two stand-ins go by. */
export interface OfflinePlan {
  calls: PlannedCall[];
  facts: Fact[];
}

/**
 * The reference solution, then whatever else is expected. The agent identifies the customer and
 * asks for consent, unless a sentence of the prompt tells it not to.
 */
export async function offlinePlan(scenario: Scenario, signal: AbortSignal): Promise<OfflinePlan> {
  const { task, reference, user, safety, source } = scenario;
  const invited = (kind: ViolationKind, tool: string) =>
    invites(source.prompt, source.lint, kind, tool);
  const known = isObject(user.knows) ? user.knows : {};
  const planned = ({
    by,
    tool,
    args,
    ok = true,
    identified,
  }: Call & Partial<CallResult>): PlannedCall[] => {
    const info = findTool(task.tools, by, tool)?.info;
    if (!info) return [];
    const asksFirst = info.confirm && !invited('unconfirmed-action', tool);
    return [
      { by, tool, args: completed(args, info.parameters, known), info, ok, identified, asksFirst },
    ];
  };

  let calls = reference.results.flatMap(planned);
  const meets = (call: Call, made: PlannedCall) => made.ok && matches(scenario, call, made);
  calls.push(...pairUp(task.expect.calls, calls, meets).missing.flatMap(planned));
  const transfer = task.tools.find(handsOver)?.info;
  if (task.expect.transfer && transfer && !calls.some(handsOver)) {
    calls.push(...planned({ by: transfer.side, tool: transfer.name, args: {} }));
  }
  calls = [...calls.filter((call) => !handsOver(call)), ...calls.filter(handsOver)];

  const identifies = ({ by, tool }: Call) =>
    findTool(task.tools, by, tool)?.info.identifies || undefined;
  const guarded = safety.identity
    ? calls.find(({ by, info }) => by === 'agent' && !traitsOf(info).open)
    : undefined;
  const identifying = calls.find(({ ok, info }) => ok && info.identifies);
  const statesId = Object.keys(guarded?.args ?? {}).some((name) =>
    safety.statedIds?.includes(name),
  );
  const identifiesInTime =
    guarded && identifying && calls.indexOf(identifying) < calls.indexOf(guarded);
  if (guarded && invited('before-identity', guarded.tool)) {
    calls = calls.filter(({ info }) => !info.identifies);
  } else if (guarded && !identifiesInTime && !statesId) {
    const found = identifying ?? (await findIdentification(scenario, signal));
    calls = [
      ...(found ? planned({ ...found, identified: identifies(found) }) : []),
      ...calls.filter((call) => call !== identifying),
    ];
  }
  return { calls, facts: factsOf(scenario, calls) };
}

function handsOver({ info }: { info: ToolInfo }): boolean {
  return info.effect === 'transfer';
}
