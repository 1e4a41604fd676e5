import type { JsonObject } from '../../base/data/json';
import type { ChatRequest } from '../chat-model';
import type { Fillers } from './chat-wire';
import { alternating, withoutEmptyTexts, withoutSystemRole, withUserFirst } from './history-shapes';
import { plainSchema } from './plain-schema';

/** All that decides what is sent in one call. */
export interface WireRequest extends ChatRequest, Fillers {
  api: 'chat' | 'responses' | 'anthropic';
  model: string;
  parameters: JsonObject;
  streams: boolean;
  /** Keys to leave out of the body, whoever put them there. */
  omitted?: readonly string[];
  /** The seals of the thinking that Anthropic's API would not take back. */
  refusedSeals: readonly string[];
}

/** A change that a server asks for by refusing a request. A model's name decides nothing. */
export interface Adaptation {
  /** The words of a refusal that it may cure. All must be there. */
  signs: readonly RegExp[];
  /** The end of a sentence that starts with the model's name. */
  told: string;
  /** Gives the parts of a request that it replaces. */
  change(request: WireRequest): Partial<WireRequest>;
}

/** As against a value that is merely out of range, which is for the user to put right. */
const UNSUPPORTED =
  /unsupported|not (?:\w+ )?(?:support|allow|permit)|n't support|unknown|unrecogni[sz]ed|extra.(?:input|forbidden)|deprecated|only the default/i;
const EMPTY = /empty|at least 1 char|too.short|blank|\bnull\b|\bnone\b|required|missing/i;
const CONTENT = /\bcontent\b|\btext (?:field|param)/i;

/** Of those that fit a refusal, the first is tried first. They are also applied in this order. */
export const ADAPTATIONS: readonly Adaptation[] = [
  {
    signs: [/\/responses\b|responses api/i],
    told: 'asks for the Responses API, so that is used, with the same reasoning settings. Set "api: responses" to start there',
    change: ({ api }) => (api === 'chat' ? { api: 'responses' } : {}),
  },
  renaming('max_tokens', 'max_completion_tokens'),
  renaming('max_completion_tokens', 'max_tokens'),
  omitting('temperature'),
  omitting('top_p'),
  omitting('top_k'),
  {
    signs: [/encrypted.content|\binclude\b/i, UNSUPPORTED],
    told: 'has no encrypted reasoning, so none is asked for',
    change: ({ omitted = [] }) => ({ omitted: [...omitted, 'include'] }),
  },
  {
    signs: [/\bstream(?:_options|ing)?\b/i],
    told: 'refuses to stream, so its replies come whole',
    change: () => ({ streams: false }),
  },
  {
    signs: [
      /function_?declarations|(?:invalid|unsupported) (?:json )?schema|tools\b.*\bparameters/i,
    ],
    told: "refuses parts of the tools' schemas, so it is sent plainer ones",
    change: ({ tools }) => ({
      tools: tools.map((tool) => {
        const parameters = plainSchema(tool.parameters);
        return { ...tool, strict: undefined, parameters: parameters.properties ? parameters : {} };
      }),
    }),
  },
  {
    signs: [/\breasoning_content\b/, /missing|required|must be|passed back/i],
    told: 'wants reasoning in each of its messages, so a space fills the gaps',
    change: () => ({ noReasoning: ' ' }),
  },
  {
    signs: [CONTENT, EMPTY],
    told: 'refuses an empty text beside tool calls, so it is sent null',
    change: () => ({ noText: null }),
  },
  {
    signs: [CONTENT, EMPTY],
    told: 'refuses a message with no text, so a placeholder fills it',
    change: ({ messages }) => ({ messages: withoutEmptyTexts(messages) }),
  },
  {
    signs: [/\buser\b/i, /\bfirst\b|(?:start|begin)s? with/i],
    told: "wants the user to speak first, so a placeholder comes before the agent's greeting",
    change: ({ messages }) => ({ messages: withUserFirst(messages) }),
  },
  {
    signs: [/\b(?:role|message|turn)s?\b/i, /alternat|consecutive|successive|after role/i],
    told: 'wants the roles to alternate, so messages are joined and placeholders fill the gaps',
    change: ({ messages }) => ({ messages: alternating(messages) }),
  },
  {
    // A template that knows no system role may complain only that the roles do not alternate.
    signs: [
      /system\W+(?:role|message|prompt)|role\b.*\bsystem\b|developer instruction|roles must alternate/i,
      /support|allow|enabled|invalid|alternat/i,
    ],
    told: 'has no system role, so the prompt opens the first user message',
    change: ({ messages }) => ({ messages: withoutSystemRole(messages) }),
  },
];

export function adapted(request: WireRequest, adaptations: ReadonlySet<Adaptation>): WireRequest {
  const now = { ...request };
  for (const one of ADAPTATIONS) if (adaptations.has(one)) Object.assign(now, one.change(now));
  return now;
}

function renaming(from: string, to: string): Adaptation {
  return {
    signs: [new RegExp(String.raw`\b${from}\b`), UNSUPPORTED],
    told: `refuses ${from}, so it is sent as ${to}`,
    change({ parameters }) {
      const { [from]: value, ...others } = parameters;
      return value === undefined ? {} : { parameters: { ...others, [to]: value } };
    },
  };
}

function omitting(key: string): Adaptation {
  return {
    signs: [new RegExp(String.raw`\b${key}\b`, 'i'), UNSUPPORTED],
    told: `refuses the ${key} that is set, so it runs at its own`,
    change: ({ omitted = [] }) => ({ omitted: [...omitted, key] }),
  };
}
