import { isObject, type Json, type Path } from '../../base/data/json';
import type { TaskSpec } from '../../suite/schema/task';
import type { Tau2Folder } from './data';
import type { Tau2Task } from './format';

/** What a tau2-bench task means, in the terms that importing and scoring share. `values` are set before `calls` are made. */
export function translate(task: Tau2Task, base: Tau2Folder['base'] | undefined) {
  const { initialization_data: data, initialization_actions: actions } = task.initial_state ?? {};
  const criteria = task.evaluation_criteria;
  const agentRoot = base === 'telecom' ? ['agent'] : [];
  return {
    user: briefOf(task),
    values: [
      ...merged(data?.agent_data ?? {}, agentRoot),
      ...merged(data?.user_data ?? {}, ['user']),
    ],
    calls: (actions ?? []).map(({ func_name, arguments: args }) => ({
      call: func_name,
      args: args ?? {},
    })),
    reward_basis: criteria ? (criteria.reward_basis ?? undefined) : [],
    expect: criteria ? expectationsOf(criteria) : {},
  };
}

function briefOf({ user_scenario }: Tau2Task): TaskSpec['user'] {
  const given = user_scenario?.instructions;
  // Some tasks hold a lone full stop where they have nothing to say.
  const said = (text: string | null | undefined) =>
    text && /[\p{L}\p{N}]/u.test(text) ? text.trim() : undefined;
  if (typeof given === 'string') return { instructions: said(given) };
  return {
    goal: said(given?.reason_for_call),
    knows: said(given?.known_info),
    does_not_know: said(given?.unknown_info),
    instructions: said(given?.task_instructions),
  };
}

function expectationsOf(
  criteria: NonNullable<Tau2Task['evaluation_criteria']>,
): TaskSpec['expect'] {
  const { actions, env_assertions, communicate_info, nl_assertions } = criteria;
  return {
    // With neither list the state is not compared. With either, no actions means no change.
    actions: (actions ?? (env_assertions && []) ?? undefined)?.map((action) => ({
      tool: action.name,
      by: action.requestor === 'user' ? 'user' : undefined,
      args: unlessEmpty(action.arguments),
      compare_args: action.compare_args ?? undefined,
    })),
    asserts: unlessEmpty(env_assertions)?.map(({ func_name, arguments: args, assert_value }) => ({
      call: func_name,
      args: unlessEmpty(args),
      is: assert_value === false ? false : undefined,
    })),
    says: unlessEmpty(communicate_info),
    judge: unlessEmpty(nl_assertions),
  };
}

/** An empty list or map is left out of a task. */
export function unlessEmpty<Value extends object>(value: Value | null | undefined) {
  return value && Object.keys(value).length > 0 ? value : undefined;
}

/** A deep merge, as the values that it sets: maps merge, and all else is replaced. */
function merged(value: Json, path: Path): (readonly [Path, Json])[] {
  if (!isObject(value)) return [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) => merged(inner, [...path, key]));
}
