import type { Bill, Carrier, Customer } from './carrier-types';
import { findBill, firstBill, TODAY } from './records';

export function addBill(carrier: Carrier, customer: Customer, bill: Bill): Bill {
  carrier.bills.push(bill);
  customer.bill_ids.push(bill.bill_id);
  return bill;
}

export function charge(bill: Bill, description: string, amount: number): void {
  bill.total_due += amount;
  bill.line_items.push({ description, amount, date: TODAY, item_type: 'Charge' });
}

/** The bill that new charges go on. Next month's is opened if the customer has no draft. */
export function draftBill(carrier: Carrier, customer: Customer): Bill {
  return (
    firstBill(carrier, customer, 'Draft') ??
    addBill(carrier, customer, {
      bill_id: unusedBillId(carrier),
      customer_id: customer.customer_id,
      period_start: '2025-03-01',
      period_end: '2025-03-31',
      issue_date: '2025-03-01',
      total_due: 0,
      due_date: '2025-03-15',
      line_items: [],
      status: 'Draft',
    })
  );
}

/** Ids are counted and not drawn at random, so that two runs can reach the same state. */
function unusedBillId(carrier: Carrier): string {
  for (let count = 1; ; count++) {
    const id = `B${String(count).padStart(8, '0')}`;
    if (!findBill(carrier, id)) return id;
  }
}

export function refuelDescription(gigabytes: number, price: number): string {
  return `Data refueling: ${asPythonFloat(gigabytes)} GB at $${asPythonFloat(price)}/GB`;
}

/** The description is part of the state, so it must spell positive numbers as tau2-bench does. */
function asPythonFloat(value: number): string {
  if (value > 0 && (value < 1e-4 || value >= 1e16))
    return value.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
  return Number.isInteger(value) ? value.toFixed(1) : String(value);
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(2)}`;
}
