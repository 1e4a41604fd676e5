import { type Json, type JsonObject, leaves, showPath } from '../../base/data/json';
import type { Tau2Folder } from '../../formats/tau2/data';
import { type Tau2Task, taskFormat } from '../../formats/tau2/format';
import { pairResults } from '../../formats/tau2/messages';
import { translate } from '../../formats/tau2/task';
import { type Domain, findTool, isWrite } from '../../world/domain';

const CRITERIA = ['actions', 'env_assertions', 'communicate_info', 'nl_assertions', 'reward_basis'];

/** A task as its YAML will stand. What has no equivalent is kept under `x-tau2`, which nothing reads. */
export function importTask(
  task: Tau2Task,
  about: { base: Tau2Folder['base']; domain: Domain; tags: string[]; persona?: string },
) {
  const { user, values, calls, reward_basis, expect } = translate(task, about.base);
  const history = pairResults(task.initial_state?.message_history ?? []).messages.flatMap(
    (message) => message.calls,
  );
  const setup = [
    ...(values.length > 0
      ? [{ set: Object.fromEntries(values.map(([path, value]) => [showPath(path), value])) }]
      : []),
    ...calls.map(({ call, args }) => (Object.keys(args).length > 0 ? { call, args } : { call })),
    // An episode cannot start half-way through a conversation, but the world can.
    ...history
      .filter(
        ({ by, tool, result }) =>
          result?.ok && isWrite(findTool(about.domain.tools, by, tool)?.info),
      )
      .map(({ tool, args }) => ({ call: tool, args })),
  ];
  const leftovers = leftoversOf(task);
  return {
    id: task.id,
    description:
      leaves(task.description ?? null)
        .map(([, text]) => String(text).trim())
        .join('\n') || undefined,
    tags: about.tags.length > 0 ? about.tags : undefined,
    persona: about.persona,
    user,
    setup: setup.length > 0 ? setup : undefined,
    grading: 'tau2',
    reward_basis,
    expect,
    'x-tau2': Object.keys(leftovers).length > 0 ? leftovers : undefined,
  };
}

function leftoversOf(task: Tau2Task): JsonObject {
  const criteria = task.evaluation_criteria;
  const others = (all: object, known: readonly string[]) =>
    Object.entries(all).filter(([key]) => !known.includes(key));
  const candidates: [string, unknown][] = [
    ...others(task, Object.keys(taskFormat.shape)),
    ...others(criteria ?? {}, CRITERIA),
    ['message_history', task.initial_state?.message_history],
    ['action_notes', criteria?.actions?.flatMap(({ info }) => info ?? [])],
    ['assertion_messages', criteria?.env_assertions?.flatMap(({ message }) => message ?? [])],
  ];
  const holdsAnything = (value: unknown) =>
    value !== undefined && leaves(JSON.parse(JSON.stringify(value)) as Json).length > 0;
  return Object.fromEntries(candidates.filter(([, value]) => holdsAnything(value))) as JsonObject;
}
