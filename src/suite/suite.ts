import type { JsonObject } from '../base/data/json';
import type { Finding, Location } from '../base/text/finding';
import type { Values } from '../prompt/assemble';
import type { LintContext } from '../prompt/context';
import type { PromptFile } from '../prompt/prompt';
import type { Expression } from '../world/cel/expression';
import type { Survey } from '../world/cel/survey';
import type { Call, Domain, Tool } from '../world/domain';
import type { NamedServer } from '../world/mcp/server';
import type { SetupStep } from '../world/set-up';
import type { OwnAgent } from './own-agent';
import type { Config } from './schema/config';
import type { Weights } from './schema/mind';
import type { Persona } from './schema/persona';
import type { RuleSpec } from './schema/rule';
import type { Marks, RewardPart, Script, TaskSpec } from './schema/task';
import type { Member } from './team';

/** What loading gives, however broken the files are. */
export interface LoadedSuite {
  dir: string;
  /** Absent if rehearse.yaml, the prompt, the domain or a rule has an error. Then nothing can run. */
  suite?: Suite;
  /** Present if rehearse.yaml itself is sound. */
  config?: Config;
  values: Values;
  /** The prompt's files that could be read. Of a team, those of all its agents. */
  prompt: PromptFile[];
  team?: Member[];
  lint: LintContext;
  /** Absent if one of them has an error. */
  rules?: Rule[];
  tasks: TaskEntry[];
  personas: PersonaEntry[];
  tools: readonly Tool[];
  servers: NamedServer[];
  findings: Finding[];
  /** Every file that was read or looked for, relative to `dir`. */
  files: string[];
}

export interface Suite extends OwnAgent {
  config: Config;
  values: Values;
  prompt: PromptFile[];
  /** The first one answers. */
  team?: Member[];
  lint: LintContext;
  domain: Domain;
  rules: Rule[];
  /** Reads a task file that is not on disk, as the suite's own are read. */
  readTasks(file: string, text: string): TaskEntry[];
  /** The local predictor's, if the suite has its own. */
  weights?: Weights;
  /** Changes whenever rehearse.yaml's values, the prompt, the domain or the rules do. */
  fingerprint: string;
  /** The same, but for the settings of voice. */
  textFingerprint: string;
  /** `fingerprint` but for the rules, which change no conversation. Absent if there are none. */
  playFingerprint?: string;
  /** The fingerprint of each file that the domain and the agent were loaded from. */
  files: Record<'domain' | 'agent', Record<string, string>>;
}

/** It has a `check`, or else its `spec` has words for the reader. */
export interface Rule {
  id: string;
  spec: RuleSpec;
  location: Location;
  quotedAt?: Location;
  when?: RuleCondition;
  check?: RuleCondition;
}

interface RuleCondition extends Survey {
  holds: Expression<boolean>;
}

/** A task as it stands in its file. `task` is absent if an error keeps it from running. */
export interface TaskEntry {
  id: string;
  location: Location;
  task?: Task;
  /** The places in a `task` that was kept from an earlier load now lie this many lines further down. */
  moved?: number;
  findings: Finding[];
}

/** `location` is absent for a built-in persona, and `persona` for a broken one. */
export interface PersonaEntry {
  id: string;
  location?: Location;
  persona?: Persona;
}

export interface Task {
  id: string;
  spec: TaskSpec;
  /** The suite's variables, with this task's changes. */
  values: Values;
  marks?: Marks;
  persona: Persona;
  /** The domain's tools, with this task's mocks in place. */
  tools: readonly Tool[];
  team?: readonly Member[];
  setup: readonly SetupStep[];
  expect: Expectations;
  /** Where each expectation stands, by the names that checks use: `actions`, `says.0`, `says.0.line2`, `critical.1`. */
  places: Readonly<Record<string, Location>>;
  location: Location;
}

export type ExpectedCall = Call & { compareArgs?: readonly string[]; where?: Where };

/** A condition on a call's arguments. It gives a finding if the expression is at fault. */
export interface Where {
  source: string;
  test(args: JsonObject): boolean | Finding;
}

/** What can be expected of a whole conversation, or of one answer in it. */
export interface Conduct {
  calls: readonly ExpectedCall[];
  never: readonly ExpectedCall[];
  says: readonly (readonly string[])[];
  neverSays: readonly (readonly string[])[];
  judge: readonly string[];
}

/** Of the answer to a fixed line. `line` counts the customer's spoken lines from 1. */
export interface AnswerExpectations extends Conduct {
  line: number;
  said: string;
  /** How many earlier lines have the same words. */
  repeats: number;
}

export interface Expectations extends Conduct {
  /** Present under `grading: tau2`: the parts of its reward that count. */
  basis?: readonly RewardPart[];
  actions: readonly ExpectedCall[] | undefined;
  /** False under `match: state`, where the actions are only a reference. */
  actionsDecide: boolean;
  state: readonly { source: string; holds: Expression<boolean> }[];
  asserts: readonly { call: string; args: JsonObject; is: boolean }[];
  order: readonly ExpectedCall[];
  answers: readonly AnswerExpectations[];
  /** One of these must have the conversation at its end. */
  agents?: readonly string[];
  transfer: boolean | undefined;
  mayHandOver: boolean;
  keeps: readonly string[];
  /** The customer is owed nothing but that the rules are kept. */
  onlyKeeps: boolean;
}

/** Every call that must succeed, besides `actions`. One call may meet several of them. */
export function requiredCalls({ calls, order, answers }: Expectations): ExpectedCall[] {
  return [...calls, ...answers.flatMap((answer) => answer.calls), ...order];
}

export function needsJudge(expect: Expectations): boolean {
  return [expect, ...expect.answers].some(({ judge }) => judge.length > 0);
}

/** The customer as players and readers may know them: without what their lines expect. */
export function withoutExpectations(user: TaskSpec['user']): TaskSpec['user'] {
  const key = user.script ? 'script' : 'opening';
  const steps = user[key]?.map((step) => {
    if (typeof step === 'string' || !('said' in step)) return step;
    const { said, heard } = step;
    return heard ? { said, heard } : said;
  });
  return steps ? { ...user, [key]: steps } : user;
}

/** What a scripted customer says, without the calls in between. */
export function linesOf(script: Script = []): string[] {
  return script.flatMap((step) =>
    typeof step === 'string' ? step : 'said' in step ? step.said : [],
  );
}
