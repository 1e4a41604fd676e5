import { defineTools } from '../../module-api';
import {
  addBill,
  type Bill,
  billsOf,
  type Carrier,
  type Customer,
  charge,
  customerById,
  customerByPhone,
  dollars,
  findBill,
  firstBill,
  type Line,
  ownBill,
  ownLine,
  planById,
  recordById,
  suspend,
} from './carrier';
import type { State } from './state';

const customer_id = text("The customer's id. It starts with C.");
const line_id = text(
  "One of the customer's line_ids. It starts with L, and is not the phone number.",
);

export const carrierTools = defineTools<State>()({
  get_customer_by_phone: {
    description:
      'Find a customer by their contact number or the number of any of their lines. Gives the account, with the ids of its lines and bills.',
    identifies: true,
    parameters: { phone_number: text('With hyphens, such as 202-555-0100.') },
    run: ({ agent }, args) => customerByPhone(agent, args.phone_number),
  },

  get_customer_by_id: {
    description: 'Find a customer by id. Gives the account, with the ids of its lines and bills.',
    identifies: true,
    parameters: { customer_id },
    run: ({ agent }, args) => customerById(agent, args.customer_id),
  },

  get_customer_by_name: {
    description:
      'List the customers who have this full name and date of birth. The list is empty if nobody has both.',
    identifies: (found) => Array.isArray(found) && found.length > 0,
    parameters: {
      full_name: text('First and last name, in any letter case.'),
      dob: text('The date of birth, as YYYY-MM-DD.'),
    },
    run: ({ agent }, { full_name, dob }) =>
      agent.customers.filter(
        (customer) =>
          customer.full_name.toLowerCase() === full_name.toLowerCase() &&
          customer.date_of_birth === dob,
      ),
  },

  get_details_by_id: {
    description:
      "Show one record: a line, plan, bill, device or customer. A line's record has its phone number, status, plan, roaming setting and contract end date.",
    parameters: {
      id: text('Starts with L (line), P (plan), B (bill), D (device) or C (customer).'),
    },
    run: ({ agent }, { id }) => recordById(agent, id),
  },

  get_bills_for_customer: {
    description: "List a customer's bills, newest first, with their status, total and items.",
    parameters: {
      customer_id,
      limit: {
        type: ['integer', 'null'],
        description: 'The most bills to list, or null for all.',
        optional: true,
        default: 12,
      },
    },
    run({ agent }, { customer_id, limit }) {
      const bills = billsOf(agent, customerById(agent, customer_id)).sort(
        (a, b) => Number(a.issue_date < b.issue_date) - Number(a.issue_date > b.issue_date),
      );
      return typeof limit === 'number' ? bills.slice(0, limit) : bills;
    },
  },

  get_data_usage: {
    description:
      "Show a line's data for this billing cycle: used, included in the plan, and added by refueling. Mobile data stops once the use reaches the other two together.",
    parameters: { customer_id, line_id },
    run({ agent }, args) {
      const line = ownLine(agent, args);
      return {
        line_id: line.line_id,
        data_used_gb: line.data_used_gb,
        data_limit_gb: planById(agent, line.plan_id).data_limit_gb,
        data_refueling_gb: line.data_refueling_gb,
        cycle_end_date: '2025-02-28',
      };
    },
  },

  suspend_line: {
    description: 'Suspend an active line, which ends its service. Holding it costs $5 a month.',
    effect: 'irreversible',
    parameters: { customer_id, line_id, reason: text('Why the line is being suspended.') },
    run({ agent }, args) {
      const line = ownLine(agent, args);
      suspend(line);
      return { message: 'The line is suspended. Holding it costs $5 a month.', line };
    },
  },

  resume_line: {
    description:
      'Make a suspended or pending line active. The phone finds the network again when it is restarted.',
    effect: 'write',
    parameters: { customer_id, line_id },
    run({ agent }, args) {
      const line = ownLine(agent, args);
      if (line.status !== 'Suspended' && line.status !== 'Pending Activation')
        throw new Error(`Line ${line.line_id} is ${line.status}, so it cannot be resumed.`);
      line.status = 'Active';
      line.suspension_start_date = null;
      return { message: 'The line is active.', line };
    },
  },

  enable_roaming: {
    description:
      "Allow a line to use data abroad. The phone's own data roaming switch is separate, and must be on too.",
    effect: 'write',
    parameters: { customer_id, line_id },
    run: ({ agent }, args) => setRoaming(ownLine(agent, args), true),
  },

  disable_roaming: {
    description: 'Stop a line from using data abroad.',
    effect: 'write',
    parameters: { customer_id, line_id },
    run: ({ agent }, args) => setRoaming(ownLine(agent, args), false),
  },

  send_payment_request: {
    description:
      "Send a bill to the customer's phone for them to pay, and mark it Awaiting Payment. Only one request can be open at a time. This does not check that the bill is unpaid, so look first.",
    effect: 'write',
    parameters: { customer_id, bill_id: text("One of the customer's bill_ids.") },
    run({ agent }, { customer_id, bill_id }) {
      const customer = customerById(agent, customer_id);
      const open = firstBill(agent, customer, 'Awaiting Payment');
      if (open) throw new Error(`The request for bill ${open.bill_id} has to be paid first.`);
      ownBill(agent, customer, bill_id).status = 'Awaiting Payment';
      return `The customer has been asked to pay bill ${bill_id}.`;
    },
  },

  refuel_data: {
    description:
      "Add data to a line for this billing cycle. The plan's refueling price per GB is charged to the next bill.",
    effect: 'irreversible',
    parameters: {
      customer_id,
      line_id,
      gb_amount: { type: 'number', description: 'How many GB to add. More than 0.' },
    },
    run({ agent }, args) {
      const { gb_amount } = args;
      const line = ownLine(agent, args);
      if (gb_amount <= 0) throw new Error('The amount to add must be more than 0 GB.');
      const price = planById(agent, line.plan_id).data_refueling_price_per_gb;
      const cost = gb_amount * price;
      const bill = draftBill(agent, customerById(agent, args.customer_id));
      line.data_refueling_gb += gb_amount;
      charge(bill, refuelDescription(gb_amount, price), cost);
      // JSON has no infinity, so a sum that overflows could not be stored.
      if (!Number.isFinite(line.data_refueling_gb + bill.total_due))
        throw new Error('That amount is too large to bill.');
      return {
        message: `Added ${gb_amount} GB to line ${line.line_id} for ${dollars(cost)}.`,
        new_data_refueling_gb: line.data_refueling_gb,
        charge: cost,
      };
    },
  },

  transfer_to_human_agents: {
    description:
      'Hand the conversation over to a person, when your policy calls for it or your tools cannot solve the problem. This ends your part in it.',
    effect: 'transfer',
    parameters: { summary: text('The problem, and what has been tried.') },
    run: () => 'A person will take over the conversation.',
  },
});

function setRoaming(line: Line, enabled: boolean): string {
  const when = line.roaming_enabled === enabled ? 'was already' : 'is now';
  line.roaming_enabled = enabled;
  return `Roaming ${when} ${enabled ? 'enabled' : 'disabled'} on line ${line.line_id}.`;
}

/** The bill that new charges go on. Next month's is opened if the customer has no draft. */
function draftBill(carrier: Carrier, customer: Customer): Bill {
  return (
    firstBill(carrier, customer, 'Draft') ??
    addBill(carrier, customer, { id: unusedBillId(carrier), month: '2025-03', status: 'Draft' })
  );
}

/** Ids are counted and not drawn at random, so that two runs can reach the same state. */
function unusedBillId(carrier: Carrier): string {
  for (let count = 1; ; count++) {
    const id = `B${String(count).padStart(8, '0')}`;
    if (!findBill(carrier, id)) return id;
  }
}

function refuelDescription(gigabytes: number, price: number): string {
  return `Data refueling: ${asPythonFloat(gigabytes)} GB at $${asPythonFloat(price)}/GB`;
}

/** The description is part of the state, so it must spell positive numbers as tau2-bench does. */
function asPythonFloat(value: number): string {
  if (value > 0 && (value < 1e-4 || value >= 1e16))
    return value.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
  return Number.isInteger(value) ? value.toFixed(1) : String(value);
}

function text(description: string) {
  return { type: 'string', description } as const;
}
