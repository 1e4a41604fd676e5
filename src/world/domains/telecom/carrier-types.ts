// The carrier's records, which the agent's tools act on. Each shape gives a type and its defaults.
// Fields that it does not know are kept, for the tools that a suite adds.

import * as z from 'zod';
import { flag, number, optional, text } from './readers';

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
export type Plan = z.infer<typeof plan>;
export type Line = z.infer<typeof line>;
export type Customer = z.infer<typeof customer>;
export type Bill = z.infer<typeof bill>;
