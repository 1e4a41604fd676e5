import { isList, type Json, type JsonObject } from '../../data/json';
import { CUSTOMER, dayFrom, isIdentifier, sampleText } from '../samples/by-name';
import { readName } from './name';
import { identifies, type ProposedTool } from './propose';

const MOST_CODES = 6;
const PERSON = /\b(?:user|customer|member|profile)\b/;
const PLAIN_NAME = /^[A-Za-z_]\w*$/;
const CEL_WORDS =
  /^(?:in|true|false|null|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;

/** What a look-up must tell for a conversation to go on, by the words of its name. */
const TOPICS: readonly (readonly [RegExp, JsonObject])[] = [
  [/availab|search|slot|stock|inventory/, { available: true, price: 25 }],
  [/eligib|valid|verif|^(?:is|has|can) /, { result: true }],
  [/balance|account/, { balance: 250, currency: 'USD' }],
  [
    /order|booking|reservation|bill|invoice|price|quote|estimate|calculat/,
    { total: 25, currency: 'USD' },
  ],
  [/polic|faq|knowledge|docs|article/, { text: 'This is allowed, and there is no fee.' }],
  [/weather|forecast/, { conditions: 'sunny', temperature_c: 21 }],
];

/** A result that agrees with the call, and with the codes that the starter tasks give the customer. */
export function sampleResult(tool: ProposedTool, all: readonly ProposedTool[], today: Date): Json {
  if (tool.effect === 'transfer') return { status: 'transferred' };
  if (tool.effect !== 'read')
    return { status: 'done', reference: sampleText('confirmation_code', today), ...echoOf(tool) };
  if (identifies(tool)) return { verified: true, ...CUSTOMER, ...codesOf(all), ...echoOf(tool) };

  const { words, verb = '', object } = readName(tool.name);
  const name = words.join(' ');
  const stems = object.split(' ').map((word) => word.replace(/s$/, ''));
  const related = all.filter(({ name, args }) =>
    stems.some(
      (stem) => stem.length > 2 && [name, ...Object.keys(args)].join().toLowerCase().includes(stem),
    ),
  );
  const record = {
    ...(PERSON.test(name) ? { ...CUSTOMER, ...codesOf(all) } : codesOf(related)),
    status: /order/.test(name) ? 'pending' : 'active',
    ...(/booking|reservation|appointment|flight|slot|event/.test(name) && {
      date: dayFrom(today, 14),
    }),
    ...Object.assign({}, ...TOPICS.filter(([fits]) => fits.test(name)).map(([, fields]) => fields)),
    ...echoOf(tool),
  };
  return /^(?:list|search|browse)$/.test(verb) ? { results: [record] } : record;
}

/** Only a required argument is sure to be there. */
function echoOf({ args, parameters: { required } }: ProposedTool): JsonObject {
  const names = Object.keys(args).filter(
    (name) =>
      isList(required) && required.includes(name) && PLAIN_NAME.test(name) && !CEL_WORDS.test(name),
  );
  const worthTelling = names.filter(
    (name) => isIdentifier(name) || /email|amount|date/i.test(name),
  );
  return Object.fromEntries(worthTelling.map((name) => [name, `\${{ args.${name} }}`]));
}

function codesOf(tools: readonly ProposedTool[]): JsonObject {
  const codes = tools
    .filter((tool) => !identifies(tool))
    .flatMap(({ args }) => Object.entries(args))
    .filter((entry) => isIdentifier(entry[0]) && !JSON.stringify(entry).includes('${{'));
  return Object.fromEntries([...new Map(codes)].slice(0, MOST_CODES));
}
