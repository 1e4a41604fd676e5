// Capitalised words that are no person's name, although nothing in a log may show it.

import { wordsIn } from './texts';

/** What the runtime's countries and time zones lack: American states, large cities, and ways to pay. */
const MORE = `Alabama Alaska Arizona Arkansas California Colorado Connecticut Delaware Florida Hawaii Idaho
  Illinois Indiana Iowa Kansas Kentucky Louisiana Maine Maryland Massachusetts Michigan Minnesota Mississippi
  Missouri Montana Nebraska Nevada New_Hampshire New_Jersey New_Mexico North_Carolina North_Dakota Ohio Oklahoma
  Oregon Pennsylvania Rhode_Island South_Carolina South_Dakota Tennessee Texas Utah Vermont Washington
  West_Virginia Wisconsin Wyoming England Scotland Wales
  Albuquerque Atlanta Baltimore Boston Cincinnati Cleveland Columbus Dallas El_Paso Fort_Worth Houston
  Indianapolis Jacksonville Kansas_City Las_Vegas Louisville Memphis Miami Milwaukee Minneapolis Nashville
  New_Orleans Newark Oakland Philadelphia Pittsburgh Portland Sacramento Salt_Lake San_Antonio San_Diego
  San_Francisco San_Jose Seattle Tampa Tucson Calgary Montreal Ottawa Barcelona Birmingham Edinburgh Frankfurt
  Geneva Glasgow Hamburg Leeds Liverpool Lyon Manchester Milan Munich Naples Porto Venice Abu_Dhabi Bangalore
  Beijing Cape_Town Delhi Doha Mumbai Osaka Tel_Aviv
  Visa Mastercard Amex American_Express PayPal Apple_Pay Google_Pay`;

/** Places that people are often called after. */
const ALSO_PEOPLE =
  /^(?:adelaide|asia|chad|dawson|douglas|georgia|india|israel|jordan|kenya|lima|regina|santiago|sofia|stanley|sydney)$/;

/** Each in bare words, joined by spaces. */
export function placeNames(): Set<string> {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const codes = letters.flatMap((first) => letters.map((second) => first + second));
  const named = (['region', 'language'] as const).flatMap((type) => {
    const names = new Intl.DisplayNames('en', { type, fallback: 'none' });
    return codes.flatMap((code) => names.of(type === 'region' ? code.toUpperCase() : code) ?? []);
  });
  const cities = Intl.supportedValuesOf('timeZone')
    .filter((zone) => !zone.startsWith('Antarctica'))
    .flatMap((zone) => zone.split('/').slice(0, 2));
  const all = [...named, ...cities, ...MORE.split(/\s+/)].map((name) => wordsIn(name).join(' '));
  return new Set(all.filter((name) => !ALSO_PEOPLE.test(name)));
}
