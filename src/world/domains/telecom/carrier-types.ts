// The carrier's records, which the agent's tools act on. Each shape gives a type and its defaults.

import { date, flag, listOf, number, oneOf, optional, record, text, withDefault } from './readers';

const plan = record({
  plan_id: text,
  name: text,
  data_limit_gb: number,
  price_per_month: number,
  data_refueling_price_per_gb: number,
});

const device = record({
  device_id: text,
  device_type: text,
  model: text,
  imei: optional(text),
  is_esim_capable: flag,
  activated: withDefault(flag, false),
  activation_date: optional(text),
  last_esim_transfer_date: optional(text),
});

const line = record({
  line_id: text,
  phone_number: text,
  status: withDefault(
    oneOf(['Active', 'Suspended', 'Pending Activation', 'Closed']),
    'Pending Activation',
  ),
  plan_id: text,
  device_id: optional(text),
  data_used_gb: withDefault(number, 0),
  data_refueling_gb: withDefault(number, 0),
  roaming_enabled: withDefault(flag, false),
  contract_end_date: optional(text),
  last_plan_change_date: optional(text),
  last_sim_replacement_date: optional(text),
  suspension_start_date: optional(text),
});

const paymentMethod = record({
  method_type: text,
  account_number_last_4: text,
  expiration_date: text,
});

const customer = record({
  customer_id: text,
  full_name: text,
  date_of_birth: date,
  email: text,
  phone_number: text,
  address: record({ street: text, city: text, state: text, zip_code: text }),
  account_status: withDefault(text, 'Pending Verification'),
  payment_methods: withDefault(listOf(paymentMethod), []),
  line_ids: withDefault(listOf(text), []),
  bill_ids: withDefault(listOf(text), []),
  created_at: withDefault(text, '2025-01-01'),
  last_extension_date: optional(text),
  goodwill_credit_used_this_year: withDefault(number, 0),
});

const lineItem = record({ description: text, amount: number, date: text, item_type: text });

const bill = record({
  bill_id: text,
  customer_id: text,
  period_start: date,
  period_end: date,
  issue_date: date,
  total_due: number,
  due_date: date,
  line_items: withDefault(listOf(lineItem), []),
  status: withDefault(
    oneOf(['Draft', 'Issued', 'Awaiting Payment', 'Paid', 'Overdue', 'Disputed']),
    'Draft',
  ),
});

export const readCarrier = record({
  plans: listOf(plan),
  devices: listOf(device),
  lines: listOf(line),
  customers: listOf(customer),
  bills: listOf(bill),
});

export type Carrier = ReturnType<typeof readCarrier>;
export type Plan = ReturnType<typeof plan>;
export type Line = ReturnType<typeof line>;
export type Customer = ReturnType<typeof customer>;
export type Bill = ReturnType<typeof bill>;
