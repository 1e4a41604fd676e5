// The carrier's records, which the agent's tools act on: their shapes, look-ups and edits. A shape
// gives a type and its defaults, and keeps unknown fields for the tools that a suite adds.

import * as z from 'zod';
import { flag, number, optional, text } from './checks';

/** The calendar stands still whatever a suite's `now` is, as it does in tau2-bench. */
const TODAY = '2025-02-25';

/** Bills are sorted by their dates as text, which only this form allows. */
const date = z.string('a date as YYYY-MM-DD').regex(/^\d{4}-\d\d-\d\d/);

const plan = z.looseObject({
  plan_id: text,
  name: text,
  data_limit_gb: number,
  price_per_month: number,
  data_refueling_price_per_gb: number,
});

const device = z.looseObject({
  device_id: text,
  device_type: text,
  model: text,
  imei: optional(text),
  is_esim_capable: flag,
  activated: flag.default(false),
  activation_date: optional(text),
  last_esim_transfer_date: optional(text),
});

const line = z.looseObject({
  line_id: text,
  phone_number: text,
  status: z
    .enum(['Active', 'Suspended', 'Pending Activation', 'Closed'])
    .default('Pending Activation'),
  plan_id: text,
  device_id: optional(text),
  data_used_gb: number.default(0),
  data_refueling_gb: number.default(0),
  roaming_enabled: flag.default(false),
  contract_end_date: optional(text),
  last_plan_change_date: optional(text),
  last_sim_replacement_date: optional(text),
  suspension_start_date: optional(text),
});

const paymentMethod = z.looseObject({
  method_type: text,
  account_number_last_4: text,
  expiration_date: text,
});

const customer = z.looseObject({
  customer_id: text,
  full_name: text,
  date_of_birth: date,
  email: text,
  phone_number: text,
  address: z.looseObject({ street: text, city: text, state: text, zip_code: text }),
  account_status: text.default('Pending Verification'),
  payment_methods: z.array(paymentMethod).default([]),
  line_ids: z.array(text).default([]),
  bill_ids: z.array(text).default([]),
  created_at: text.default('2025-01-01'),
  last_extension_date: optional(text),
  goodwill_credit_used_this_year: number.default(0),
});

const lineItem = z.looseObject({ description: text, amount: number, date: text, item_type: text });

const bill = z.looseObject({
  bill_id: text,
  customer_id: text,
  period_start: date,
  period_end: date,
  issue_date: date,
  total_due: number,
  due_date: date,
  line_items: z.array(lineItem).default([]),
  status: z
    .enum(['Draft', 'Issued', 'Awaiting Payment', 'Paid', 'Overdue', 'Disputed'])
    .default('Draft'),
});

export const carrierSchema = z.looseObject({
  plans: z.array(plan),
  devices: z.array(device),
  lines: z.array(line),
  customers: z.array(customer),
  bills: z.array(bill),
});

export type Carrier = z.infer<typeof carrierSchema>;
type Plan = z.infer<typeof plan>;
export type Line = z.infer<typeof line>;
export type Customer = z.infer<typeof customer>;
export type Bill = z.infer<typeof bill>;

// Look-ups heed case, and take the first match.

function missing(kind: string, id: string): never {
  throw new Error(`There is no ${kind} with the id "${id}".`);
}

export function customerById({ customers }: Carrier, id: string): Customer {
  return customers.find((customer) => customer.customer_id === id) ?? missing('customer', id);
}

export function lineById({ lines }: Carrier, id: string): Line {
  return lines.find((line) => line.line_id === id) ?? missing('line', id);
}

export function planById({ plans }: Carrier, id: string): Plan {
  return plans.find((plan) => plan.plan_id === id) ?? missing('plan', id);
}

export function findBill({ bills }: Carrier, id: string): Bill | undefined {
  return bills.find((bill) => bill.bill_id === id);
}

export function billById(carrier: Carrier, id: string): Bill {
  return findBill(carrier, id) ?? missing('bill', id);
}

function deviceById({ devices }: Carrier, id: string): object {
  return devices.find((device) => device.device_id === id) ?? missing('device', id);
}

export function recordById(carrier: Carrier, id: string): object {
  const byInitial = { C: customerById, L: lineById, P: planById, B: billById, D: deviceById };
  const find = new Map(Object.entries(byInitial)).get(id.charAt(0));
  if (!find) throw new Error(`"${id}" is not an id. Ids start with C, L, P, B or D.`);
  return find(carrier, id);
}

export function customerByPhone({ customers, lines }: Carrier, phoneNumber: string): Customer {
  const hasNumber = (id: string) =>
    lines.find((line) => line.line_id === id)?.phone_number === phoneNumber;
  const found = customers.find(
    (customer) => customer.phone_number === phoneNumber || customer.line_ids.some(hasNumber),
  );
  if (!found) throw new Error(`No customer has the phone number "${phoneNumber}".`);
  return found;
}

export function ownLine(carrier: Carrier, ids: { customer_id: string; line_id: string }): Line {
  const { customer_id, line_id } = ids;
  if (!customerById(carrier, customer_id).line_ids.includes(line_id))
    throw new Error(`Customer ${customer_id} has no line "${line_id}".`);
  return lineById(carrier, line_id);
}

export function ownBill(carrier: Carrier, customer: Customer, id: string): Bill {
  if (!customer.bill_ids.includes(id))
    throw new Error(`Customer ${customer.customer_id} has no bill "${id}".`);
  return billById(carrier, id);
}

export function billsOf(carrier: Carrier, customer: Customer): Bill[] {
  return customer.bill_ids.flatMap((id) => findBill(carrier, id) ?? []);
}

export function firstBill(
  carrier: Carrier,
  customer: Customer,
  status: Bill['status'],
): Bill | undefined {
  return billsOf(carrier, customer).find((bill) => bill.status === status);
}

export function suspend(line: Line): void {
  if (line.status !== 'Active')
    throw new Error(`Line ${line.line_id} is ${line.status}. Only an Active one can be suspended.`);
  line.status = 'Suspended';
  line.suspension_start_date = TODAY;
}

/** Opens an empty bill for a month of 31 days. */
export function addBill(
  carrier: Carrier,
  customer: Customer,
  { id, month, status }: { id: string; month: '2025-01' | '2025-03'; status: Bill['status'] },
): Bill {
  const bill = {
    bill_id: id,
    customer_id: customer.customer_id,
    period_start: `${month}-01`,
    period_end: `${month}-31`,
    issue_date: `${month}-01`,
    total_due: 0,
    due_date: `${month}-15`,
    line_items: [],
    status,
  };
  carrier.bills.push(bill);
  customer.bill_ids.push(id);
  return bill;
}

export function charge(bill: Bill, description: string, amount: number): void {
  bill.total_due += amount;
  bill.line_items.push({ description, amount, date: TODAY, item_type: 'Charge' });
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(2)}`;
}
