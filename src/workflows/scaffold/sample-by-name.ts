import { nameInWords } from '../../suite/domain/tool-words';

const DAY_MS = 86_400_000;

export const CUSTOMER = { name: 'Sample Customer', email: 'customer@example.com' };
export const PAYEE = 'Example Utilities';
export const PAYMENT_METHOD = 'credit card';

const IDENTIFIER = /\b(?:ids?|uuid|number|num|no|code|ref|reference|sku|pnr|locator|token)$/;

/** The first row that fits a name wins. */
const TEXTS: readonly (readonly [RegExp, string | typeof sampleText])[] = [
  [/\b(?:e ?mail|mail)s?(?: address(?:es)?)?$|^(?:to|cc|bcc|recipients?)$/, CUSTOMER.email],
  [/\b(?:phone|mobile|telephone|msisdn)(?: number| no)?$/, '+12025550143'],
  [/\b(?:zip|postal|postcode)\b/, '10001'],
  [/\b(?:pin|otp|passcode|(?:verification|security|otp) code|last ?(?:4|four).*)$/, '4821'],
  [/\b(?:dob|birth|birthday|birthdate)\b/, '1985-04-12'],
  [/\bcurrency\b/, 'USD'],
  [/\bcountry\b/, 'US'],
  [/\b(?:language|locale|lang)\b/, 'en'],
  [/\b(?:destination|arrival|to) (?:airport code|iata.*|code)$/, 'DEN'],
  [/\b(?:airport|origin) code$|\biata\b/, 'BOS'],
  [/\bflight(?: number| no)?$/, '482'],
  [/\bcard (?:number|no)$/, '4111111111111111'],
  [/\bseat(?: number| no)?$/, '14C'],
  [/\biban$/, 'GB33BUKB20201555555555'],
  [IDENTIFIER, codeFor],
  [/\b(?:date ?time|timestamp|(?:start|end|departure|arrival) time)\b/, sampleMoment],
  [/\bat$|^(?:start|end|when)$/, sampleMoment],
  [/\b(?:dates?|day|check ?(?:in|out))\b/, sampleDay],
  [/\btime$/, '09:00'],
  [/\b(?:first|given) ?name$/, 'Sample'],
  [/\b(?:last|family|sur) ?name$/, 'Customer'],
  [/^(?:username|login|handle)$/, 'sample_customer'],
  [/\b(?:company|business|brand|store|shop|organi[sz]ation|bank)(?: name)?$/, 'Example Co'],
  [/\b(?:payee|biller|beneficiary|merchant)(?: name)?$|^recipient name$/, PAYEE],
  [/\bpayment (?:method|type)$/, PAYMENT_METHOD],
  [/\b(?:agent|assistant|bot) name$/, 'Assistant'],
  [
    /^(?:(?:full|customer|user|guest|passenger|patient|caller|client|contact) )?name$/,
    CUSTOMER.name,
  ],
  [/\b(?:destination|arrival|to) (?:city|airport)$|\bdestination$/, 'Denver'],
  [/\b(?:city|origin|location|airport)$/, 'Boston'],
  [/\b(?:address|street)(?: ?(?:line)? ?1)?$/, '12 Main Street'],
  [/\b(?:state|province)$/, 'NY'],
  [/\b(?:url|link|website|uri)$/, 'https://example.com/page'],
  [/\b(?:path|file|filename|file name)$/, 'report.txt'],
  [/\btime ?zone$/, 'UTC'],
  [/\b(?:amount|price|total|cost|balance)$/, '25.00'],
  [/^(?:nb|num|number of|max|min) |\b(?:count|quantity)$/, '2'],
  [/\breason$/, 'my plans have changed'],
];

export function isIdentifier(name: string): boolean {
  return IDENTIFIER.test(nameInWords(name));
}

export function dayFrom(today: Date, days: number): string {
  return new Date(today.getTime() + days * DAY_MS).toISOString().slice(0, 10);
}

export function morningOf(today: Date): string {
  return `${dayFrom(today, 0)} 09:00`;
}

/** A day to come. The end of a stay comes after its start, and a new date is not the old one. */
export function sampleDay(name: string, today: Date): string {
  const words = nameInWords(name);
  if (/\b(?:dob|birth\w*)\b/.test(words)) return '1985-04-12';
  if (/\b(?:timestamp|created|issued?|invoice|bill|purchase|order|incident)\b/.test(words))
    return dayFrom(today, 0);
  const isEnd = /\b(?:end|return|out|checkout|until|to|dropoff)\b/.test(words);
  return dayFrom(today, (isEnd ? 17 : 14) + (/\bnew\b/.test(words) ? 7 : 0));
}

/** An end or an arrival is two hours after the start, so that no meeting or flight lasts for days. */
export function sampleMoment(name: string, today: Date): string {
  const words = nameInWords(name);
  const start = words.replace(/\b(?:end|arrival)\b/, '');
  return `${sampleDay(start, today)}T${start === words ? '09' : '11'}:00:00Z`;
}

/** The same name gives the same value everywhere, so that tasks, results and the prompt agree. */
export function sampleText(name: string, today: Date): string {
  const words = nameInWords(name);
  const [, sample = filler] = TEXTS.find(([fits]) => fits.test(words)) ?? [];
  return typeof sample === 'string' ? sample : sample(name, today);
}

/** Stands where a name tells nothing. It meets a schema, but nobody should be told it. */
export function filler(name: string): string {
  return `sample ${nameInWords(name) || 'value'}`;
}

/** In a prompt, a bare date or time is the present one. */
export function sampleVariable(name: string, today: Date): string {
  const words = nameInWords(name);
  if (/\b(?:weekday|day name|day of week)$/.test(words))
    return today.toLocaleDateString('en', { weekday: 'long', timeZone: 'UTC' });
  if (/^(?:current )?(?:now|time|date ?time|timestamp)$/.test(words)) return morningOf(today);
  if (/\btodays?\b|^(?:current )?date$/.test(words)) return dayFrom(today, 0);
  if (/^(?:user|customer)(?: (?:info|profile|details|data))?$/.test(words))
    return `${CUSTOMER.name}, ${CUSTOMER.email}`;
  return sampleText(name, today);
}

/** `order_id`, `orderIds` and `order_number` are one order, and no other record has its code. */
function codeFor(name: string): string {
  const thing = nameInWords(name).replace(IDENTIFIER, '').trim() || 'id';
  const digits = [...thing].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9000, 7);
  const noun = thing.split(' ').at(-1) ?? thing;
  return `${noun.slice(0, 3).toUpperCase()}-${1000 + digits}`;
}
