import type { PaymentMethod } from './load';

/** Two decimals, judged on the float's exact value, with ties to even. Zero keeps its sign. */
export function round(value: number): number {
  if (Number.isInteger(value)) return value;
  // Only eighths can be exact ties, and `toFixed` goes to the odd side for .125 and .625.
  const eighths = Number.isInteger(value * 8) ? value.toFixed(3) : '';
  return Number(eighths.endsWith('25') ? eighths.slice(0, -1) : value.toFixed(2));
}

export function demandFunds(method: PaymentMethod, amount: number): void {
  if (method.source !== 'gift_card' || method.balance >= amount) return;
  const [has, needs] = [method.balance.toFixed(2), amount.toFixed(2)];
  throw new Error(`The gift card's balance of ${has} does not cover ${needs}.`);
}

/** Only a gift card has a balance that the shop keeps. */
export function addToBalance(method: PaymentMethod, amount: number): void {
  if (method.source === 'gift_card') method.balance = round(method.balance + amount);
}
