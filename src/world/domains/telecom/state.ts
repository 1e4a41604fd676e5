import * as z from 'zod';
import { billById, carrierSchema, customerByPhone, firstBill, planById } from './carrier';
import { flag, read } from './checks';
import { phoneSchema } from './phone';

const stateSchema = z.looseObject({
  agent: carrierSchema,
  user: phoneSchema,
  // A broken VPN stays slow when it is connected again, and the phone has no field that says so.
  vpn_broken: flag.default(false),
});

export type State = z.infer<typeof stateSchema>;

/** Checks the data and fills in its defaults. A state that is loaded again stays the same. */
export function load(data: object): State {
  return read(stateSchema, data);
}

/** Carries the line's standing to the phone, and a payment back to the carrier. */
export function sync({ agent, user: { surroundings } }: State): void {
  const { phone_number } = surroundings;
  if (phone_number === null) return;
  const line = agent.lines.find((candidate) => candidate.phone_number === phone_number);
  if (!line) throw new Error(`No line has the customer's phone number, "${phone_number}".`);

  surroundings.line_active = line.status === 'Active';
  surroundings.roaming_allowed = line.roaming_enabled;
  surroundings.mobile_data_usage_exceeded =
    line.data_used_gb >= planById(agent, line.plan_id).data_limit_gb + line.data_refueling_gb;

  if (surroundings.payment_request?.paid) {
    billById(agent, surroundings.payment_request.bill_id).status = 'Paid';
    surroundings.payment_request = null;
  }
  if (surroundings.payment_request) return;
  const bill = firstBill(agent, customerByPhone(agent, phone_number), 'Awaiting Payment');
  if (bill)
    surroundings.payment_request = {
      bill_id: bill.bill_id,
      amount_due: bill.total_due,
      paid: false,
    };
}
