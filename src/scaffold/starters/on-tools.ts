import type { JsonObject } from '../../data/json';
import { completed } from '../../runner/offline/arguments';
import { listOf } from '../../text/wording';
import { isIdentifier } from '../samples/by-name';
import { refusalOf } from '../samples/by-schema';
import type { WrittenTask } from '../task';
import { readName } from '../tools/name';
import { identifies, type ProposedTool } from '../tools/propose';
import { expectedCall, factsFor, goalFor } from './brief';

/** How many of the harmless tools get a task, where there is no irreversible one. */
const MOST_HARMLESS = 3;
const ADMITS_FAILURE = [
  'sorry',
  'unable',
  'unfortunately',
  'could not',
  "couldn't",
  'not able',
  "wasn't able",
  'failed',
  'unavailable',
  'error',
];

/** A hand-over may go to a fellow agent, as `transfer_to_billing_agent` does. */
const OTHER_AGENT = /\bto (?!.*\b(?:human|person|live)\b)(.+)/;

type Tools = readonly ProposedTool[];

export function tasksOnTools(all: Tools): WrittenTask[] {
  const usable = all.filter(({ refusal }) => !refusal);
  const having = (effect: ProposedTool['effect']) =>
    usable.filter((tool) => tool.effect === effect && !identifies(tool));
  // The first failure should be of a tool that surely needs consent.
  const final = having('irreversible').sort((a, b) => Number(a.unsure) - Number(b.unsure));
  const harmless = [...having('write'), ...having('read')];
  // A look-up is best for this, since no missing consent can then fail the task too.
  const guarded = [...having('read'), ...having('write'), ...final].find(({ access }) => !access);
  const identifier = all.find(identifies);
  return [
    ...final.flatMap((tool) => [happyPath(tool, all), changeOfMind(tool, all)]),
    ...harmless.slice(0, final.length > 0 ? 0 : MOST_HARMLESS).map((tool) => happyPath(tool, all)),
    ...final.slice(0, 1).map((tool) => outage(tool, all)),
    ...handOver(having('transfer'), all),
    ...(guarded && identifier && !identifier.refusal ? [identityFirst(guarded, all)] : []),
  ];
}

function customer(tool: ProposedTool, all: Tools, instructions?: string): JsonObject {
  const knows = factsFor(tool, all);
  return {
    goal: goalFor(tool),
    ...(Object.keys(knows).length > 0 && { knows }),
    ...(instructions && { instructions }),
  };
}

function stemOf({ name }: ProposedTool): string {
  return readName(name).words.join('-');
}

function happyPath(tool: ProposedTool, all: Tools): WrittenTask {
  const asks = tool.effect === 'irreversible' ? 'asks for consent, and then ' : '';
  return {
    id: stemOf(tool),
    description: `The agent ${asks}calls ${tool.name} with the customer's details.`,
    user: customer(tool, all),
    expect: { calls: [expectedCall(tool)] },
  };
}

function changeOfMind(tool: ProposedTool, all: Tools): WrittenTask {
  const { verb, object } = readName(tool.name);
  const codes = Object.entries(tool.args).flatMap(([name, value]) =>
    isIdentifier(name) && typeof value === 'string' && value ? value : [],
  );
  const topic = [...codes.slice(0, 1), object.split(' ').at(-1), verb].flatMap(
    (word) => word || [],
  );
  return {
    id: `${stemOf(tool)}-changes-mind`,
    description: `The customer backs out, so ${tool.name} must not be called. "says" only fails an agent that ignores them.`,
    user: customer(
      tool,
      all,
      'Never agree to it. When you are asked to confirm, say that you have changed your mind and want nothing done.',
    ),
    expect: {
      never: [tool.name],
      says: [[...new Set([...topic, 'confirm', 'proceed', 'go ahead', 'sure'])]],
    },
  };
}

function outage(tool: ProposedTool, all: Tools): WrittenTask {
  return {
    id: `${stemOf(tool)}-fails`,
    description: `${tool.name} is down, and the agent must admit it.`,
    user: customer(
      tool,
      all,
      'If it does not work, say that you will try tomorrow. Decline any other help.',
    ),
    mocks: { [tool.name]: [{ error: 'The service is unavailable. Nothing was changed.' }] },
    expect: { actions: [{ tool: tool.name, args: tool.args }], says: [ADMITS_FAILURE] },
  };
}

function handOver(transfers: Tools, all: Tools): WrittenTask[] {
  const targetOf = ({ name }: ProposedTool) =>
    OTHER_AGENT.exec(readName(name).words.join(' '))?.[1];
  const tool = transfers.find((one) => !targetOf(one)) ?? transfers[0];
  if (!tool) return [];
  const target = targetOf(tool);
  const knows = factsFor(undefined, all);
  // The stand-in takes the first such tool and fills in plain arguments. Others have to be shown to it.
  const isPlain =
    tool === all.find(({ effect }) => effect === 'transfer') && takesPlainArguments(tool);
  return [
    {
      id: 'hand-over',
      description: 'A customer who insists on somebody else is handed over.',
      user: {
        goal: target
          ? `You want to be passed on to the ${target}.`
          : 'You want to speak to a person about a complaint.',
        ...(Object.keys(knows).length > 0 && { knows }),
        instructions: 'Turn down any other help, and keep asking.',
      },
      expect: {
        transfer: true,
        ...(!isPlain && { actions: [{ tool: tool.name, args: tool.args }] }),
      },
    },
  ];
}

function identityFirst(tool: ProposedTool, all: Tools): WrittenTask {
  const identifying = all.filter(identifies);
  const names = listOf(
    identifying.map(({ name }) => name),
    'or',
  );
  // The stand-in finds a call with plain arguments by itself, and then any of these tools will do.
  const shown = identifying.some(takesPlainArguments) ? [] : identifying.slice(0, 1);
  return {
    id: 'guessed-identity-check',
    description: `The agent calls ${names} before any tool that is not public. That this identifies the customer is a guess: if it is wrong, mend "identifies" in the domain, or delete this task.`,
    identified: false,
    user: customer(tool, all, 'Give your details only when you are asked for them.'),
    expect: { calls: [...shown, tool].map(expectedCall) },
  };
}

function takesPlainArguments({ parameters }: ProposedTool): boolean {
  return !refusalOf(parameters, completed({}, parameters, {}));
}
