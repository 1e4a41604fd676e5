// Look-ups in the carrier's records. They heed case, and take the first match.

import type { Bill, Carrier, Customer, Line, Plan } from './carrier-types';

/** The calendar stands still whatever a suite's `now` is, as it does in tau2-bench. */
export const TODAY = '2025-02-25';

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

export function recordById(carrier: Carrier, id: string): object {
  switch (id[0]) {
    case 'C':
      return customerById(carrier, id);
    case 'L':
      return lineById(carrier, id);
    case 'P':
      return planById(carrier, id);
    case 'B':
      return billById(carrier, id);
    case 'D':
      return carrier.devices.find((device) => device.device_id === id) ?? missing('device', id);
    default:
      throw new Error(`"${id}" is not an id. Ids start with C, L, P, B or D.`);
  }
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
