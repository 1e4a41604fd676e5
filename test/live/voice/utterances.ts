// What the channels are measured on. Every value is made up, from a fixed seed.
import { pick, randomFrom } from '../../../src/base/data/random';
import { spellOut } from '../../../src/base/words/spelling';

const random = randomFrom('voice utterances');
const oneOf = (list) => pick(random, list.split(/, ?/));
const digits = (count) =>
  Array.from({ length: count }, (_, at) =>
    at ? Math.floor(random() * 10) : 1 + Math.floor(random() * 9),
  ).join('');
const first = () =>
  oneOf('Anna,Omar,Lucas,Mei,Priya,Noah,Sofia,Ivan,Amara,Ethan,Yara,Daniel,Chloe,Mateo');
const last = () =>
  oneOf('Miller,Khan,Silva,Novak,Brown,Ito,Okafor,Moreau,Garcia,Larsen,Patel,Wilson,Rossi,Kim');
const id = () => oneOf('W,B,P,TK,L,C') + digits(4 + Math.floor(random() * 4));
const email = () => `${first()}.${last()}${digits(2)}@example.com`.toLowerCase();
const street = () =>
  `${digits(3)} ${oneOf('Maple,Harbor,Cedar,Juniper,Lakeview,Alder')} ${oneOf('Street,Avenue,Drive')}`;

const ABOUT_ORDER =
  'My order number is _., I am calling about order _., Could you look up _ for me?';
const ABOUT_EMAIL = 'My email is _., The account is under _., You can reach me at _.';
const PLAIN = [
  'No, please leave the order as it is.',
  'I would like to return the lamp and get a refund to my card.',
  'Yes, that is right, go ahead.',
  'My phone has had no signal since this morning.',
  'Can you change the blue jacket for a larger size?',
  'No, that is not what I asked for.',
  'The parcel was due last week and it still has not arrived.',
  'How much would it cost to add more data to my plan?',
  'I was charged twice on my last bill.',
  'Please send it to my work address instead.',
  'No thanks, that will be all for today.',
  'I turned it off and on again, but nothing changed.',
  'Could I speak to a person about this?',
  'I ordered it by mistake and want to cancel.',
  'The box was open and one of the items was missing.',
  'Wait, do not cancel it yet.',
  'Is there a cheaper one in the same colour?',
  'Where do I find that in the settings?',
  'I need it before the weekend if that is possible.',
  'Sorry, could you say that again more slowly?',
  'No, use the gift card for the difference.',
  'We moved house in the spring and I forgot to tell you.',
  'It shows two bars but the pages will not load.',
  'Thank you, you have been a great help.',
];

function giving(kind, frames, value, write = (same) => same) {
  return { kind, value, text: oneOf(frames).replace('_', write(value)) };
}

const KINDS = [
  () => giving('id', ABOUT_ORDER, id()),
  () => giving('email', ABOUT_EMAIL, email()),
  () =>
    giving(
      'name',
      'My name is _., This is _ speaking., It should be under _.',
      `${first()} ${last()}`,
    ),
  () => giving('number', 'The zip code is _., My zip is _.', digits(5)),
  () => giving('number', 'My phone number is _., The line is _.', `555-${digits(3)}-${digits(4)}`),
  () => giving('address', 'Please ship it to _., I live at _.', street()),
  () => giving('spelt', ABOUT_ORDER, id(), (value) => [...value].join(oneOf(' ,-'))),
  () =>
    giving('spelt', 'Let me spell it: _., That is _.', random() < 0.6 ? id() : last(), spellOut),
];

/** Noise and rate. The default line comes up most. */
const LINES = [
  [0, 1],
  [0, 1],
  [0.25, 1],
  [0.5, 1],
  [0.75, 1],
  [0.25, 1.4],
];

/** Each half has every kind of utterance on every line. One sentence, a spelt surname, is in both. */
export const HALVES = Object.fromEntries(
  ['fitting', 'held-out'].map((half, side) => [
    half,
    LINES.flatMap(([noise, rate], line) =>
      [
        ...KINDS.map((make) => make()),
        ...[0, 2].map((step) => ({ kind: 'plain', text: PLAIN[line * 4 + step + side] })),
      ].map((one, at) => ({
        ...one,
        noise,
        rate,
        by: 'user',
        recognise: true,
        seed: `${half}/${line}/${at}`,
      })),
    ),
  ]),
);
