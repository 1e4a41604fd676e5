import { billById, customerByPhone, firstBill, planById } from './records';
import type { State } from './state';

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
