import { inWords } from '../../text/wording';

/** Kinds of action: the verbs that tools are named with, and the words that people use for each. */
const KINDS = {
  cancel: [
    'cancel void terminate revoke unsubscribe',
    /\b(?:cancel\w*|void(?:ed|ing)?|terminat\w+|revok\w+|unsubscrib\w+|call(?:ed|ing)? off|end (?:your|the|it))\b/i,
  ],
  book: [
    'book reserve schedule place purchase buy order checkout',
    /\b(?:(?:re)?book(?:ed)?|(?:new|final|(?:with|complete|finali[sz]e|confirm|make|process) (?:the|this|your|a)|with) booking|booking (?:summary|you|flight|the|a)\b|(?:summary|details) (?:of|for) (?:the|this|your) booking|reserv(?:e|ed|ing)|schedul(?:e|ed|ing)|purchas(?:e|ed|ing)|buy\w*|plac(?:e|ed|ing) (?:the|an?|your|this)|order (?:it|them|an?|the|this)|new (?:reservation|order|appointment))\b/i,
  ],
  change: [
    'update modify change edit set adjust upgrade downgrade switch reschedule amend move',
    /\b(?:updat\w+|modif\w+|chang(?:e|es|ed|ing)|edit\w*|adjust\w*|(?:up|down)grad\w+|switch\w*|swap\w*|replac\w+|exchang\w+|add(?:s|ed|ing)?|remov\w+|mov(?:e|ed|ing)|reschedul\w+|amend\w*|rebook\w*|set (?:it|your|the)|ship(?:ped)? (?:it )?to)\b/i,
  ],
  exchange: ['exchange swap replace', /\b(?:exchang\w+|swap\w*|replac\w+|switch\w*)\b/i],
  return: [
    'return',
    /\b(?:return(?:s|ed|ing)?(?! (?:flight|trip|leg|date|journey))|send\w* (?:\w+ )?back)\b/i,
  ],
  refund: [
    'refund reimburse',
    /\b(?:refund\w*|reimburs\w+|money back|credit(?:ed)? (?:you|back))\b/i,
  ],
  send: [
    'send issue email grant post publish',
    /\b(?:send\w*|sent|issu(?:e|ed|ing) (?:you|an?|the|it|this)|issued|offer\w*|grant\w*|post(?:ed|ing)?|publish\w*|email(?:ed| it| you| them)|(?<=I |to )email|give you|provide (?:you|an?))\b/i,
  ],
  delete: [
    'delete remove close erase wipe drop purge',
    /\b(?:delet\w+|remov\w+|clos(?:e|ed|ing|ure)|eras\w+|wip(?:e|ed|ing)|drop\w*|purg\w+)\b/i,
  ],
  pay: [
    'pay charge transfer wire withdraw',
    /\b(?:pay(?:ing|ment)?|paid|charg\w+|transfer\w*|wir(?:e|ed|ing)|withdraw\w*|(?:send|move) \p{Sc}?\d+)/iu,
  ],
  sell: ['sell', /\b(?:sell\w*|sold)\b/i],
  refuel: [
    'refuel topup top recharge',
    /\b(?:refuel\w*|top(?:ped|ping)?[ -]?up|recharg\w+|(?:add|buy|purchas)\w*(?: \S+){0,5} (?:data|\d*GB|credit))\b/i,
  ],
  suspend: [
    'suspend pause freeze block lock deactivate disable',
    /\b(?:suspen\w+|paus\w+|freez\w+|frozen|block\w*|lock(?:ed|ing)?|deactivat\w+|disabl\w+)\b/i,
  ],
} as const;

export type Kind = keyof typeof KINDS;
const ALL_KINDS = Object.keys(KINDS) as Kind[];

/** "Change" and "send" say little without their object, so these must be spoken of too. */
const OBJECTS = new Map(
  Object.entries({
    baggage: /\b(?:bag|luggage|suitcase)/i,
    flight: /\b(?:flight|cabin|class|economy|itinerary|nonstop|upgrade|downgrade)/i,
    passenger: /\b(?:passenger|travell?er|name)/i,
    address: /\b(?:address|ship|deliver|street|suite)/i,
    payment: /\b(?:pay|card|charge)/i,
    certificate: /\b(?:certificate|voucher|compensation|coupon)/i,
    plan: /\b(?:plan|tariff|tier|package)/i,
  }),
);

/** Verbs that only introduce the real action, as in `process_refund`. */
const LIGHT_VERBS = [
  'process',
  'make',
  'create',
  'submit',
  'do',
  'execute',
  'perform',
  'request',
  'start',
  'initiate',
  'apply',
  'confirm',
];
const NOUN_AS_VERB = new Map(
  Object.entries({
    payment: 'pay',
    booking: 'book',
    reservation: 'reserve',
    cancellation: 'cancel',
    appointment: 'schedule',
  }),
);

/** How a tool's work is spoken of, as far as its name tells. */
export interface Action {
  /** Absent for a verb that is not known here, and then its silence proves nothing. */
  kind: Kind | undefined;
  verb: RegExp;
  object: RegExp | undefined;
  /** What it acts on, by its name. */
  noun: RegExp | undefined;
}

const actions = new Map<string, Action>();

export function actionOf(tool: string): Action {
  const action = actions.get(tool) ?? readName(tool);
  actions.set(tool, action);
  return action;
}

function readName(tool: string): Action {
  const all = inWords(tool)
    .split(/[^a-z]+/)
    .filter(Boolean);
  const light =
    all.length > 1 && (LIGHT_VERBS.includes(all[0] ?? '') || all.join(' ') === 'send payment');
  const words = light ? all.slice(1).map((word) => NOUN_AS_VERB.get(word) ?? word) : all;
  const kindOf = (word: string) =>
    ALL_KINDS.find((kind) => KINDS[kind][0].split(' ').includes(word));
  // In `order_cancel` the verb comes last, and in `issue_refund` the noun is the real action.
  const kinds = words.flatMap((word, index) =>
    word === 'order' && words.length > 1 && (index > 0 || kindOf(words[1] ?? ''))
      ? []
      : (kindOf(word) ?? []),
  );
  const kind = kinds.find((one) => one !== 'send') ?? kinds[0];
  const stem = (word = 'unnamed') => String.raw`\b${word.replace(/(?<=...)[ey]$/, '')}\w*`;
  const last = words.at(-1)?.replace(/s$/, '') ?? '';
  const own = words.find((word) => kindOf(word) === kind) ?? words[0];
  // A tool's own verb always counts, unless it is a noun just as often.
  const isNounToo = /^(?:book|order|return|issue|set|top|place|email|reserve)$/.test(own ?? '');
  const verbs = [...(kind ? [KINDS[kind][1].source] : []), ...(isNounToo ? [] : [stem(own)])];
  return {
    kind,
    verb: new RegExp(verbs.join('|'), 'iu'),
    object: kind === 'change' || kind === 'send' ? OBJECTS.get(last) : undefined,
    noun: words.length > 1 && last !== own ? new RegExp(stem(last), 'i') : undefined,
  };
}

export function speaksOf(text: string, { verb, object }: Action): boolean {
  return verb.test(text) && (object?.test(text) ?? true);
}

export function kindsIn(text: string): Kind[] {
  return ALL_KINDS.filter((kind) => KINDS[kind][1].test(text));
}
