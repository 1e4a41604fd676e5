// What a task can ask about the end state.

import { dataWorks, mmsWorks, speedOf } from './phone';
import { connectionStatus, type Phone } from './phone-types';
import { flag, number, optional, text } from './readers';
import { customerById, findBill, ownBill, ownLine } from './records';
import { type State, taking } from './state';

function statusOf(actual: (phone: Phone) => boolean) {
  return taking(
    { expected_status: flag },
    ({ user }, args) => actual(user) === args.expected_status,
  );
}

export const assertions = {
  assert_data_refueling_amount: taking(
    { customer_id: text, line_id: text, expected_amount: number },
    ({ agent }, args) =>
      Math.abs(ownLine(agent, args).data_refueling_gb - args.expected_amount) < 1e-6,
  ),

  assert_line_status: taking(
    { customer_id: text, line_id: text, expected_status: text },
    ({ agent }, args) => ownLine(agent, args).status === args.expected_status,
  ),

  // Like tau2-bench's, this fails with an error and is never false.
  assert_overdue_bill_exists: taking(
    { customer_id: text, overdue_bill_id: text },
    ({ agent }, { customer_id, overdue_bill_id }) => {
      const { status } = ownBill(agent, customerById(agent, customer_id), overdue_bill_id);
      if (status !== 'Overdue')
        throw new Error(`Bill ${overdue_bill_id} is ${status}, not Overdue.`);
      return true;
    },
  ),

  assert_no_overdue_bill: taking({ overdue_bill_id: text }, ({ agent }, { overdue_bill_id }) => {
    const bill = findBill(agent, overdue_bill_id);
    return !bill || bill.status === 'Paid';
  }),

  assert_service_status: taking(
    { expected_status: connectionStatus },
    ({ user }, args) => user.device.network_connection_status === args.expected_status,
  ),

  assert_airplane_mode_status: statusOf(({ device }) => device.airplane_mode),
  assert_mobile_data_status: statusOf(dataWorks),
  assert_mobile_roaming_status: statusOf(({ device }) => device.roaming_enabled),
  assert_mobile_data_saver_mode_status: statusOf(({ device }) => device.data_saver_mode),
  assert_mobile_data_usage_exceeded: statusOf(
    ({ surroundings }) => surroundings.mobile_data_usage_exceeded,
  ),
  assert_can_send_mms: statusOf(mmsWorks),

  assert_internet_speed: taking(
    { expected_speed: number, expected_desc: optional(text) },
    ({ user }, { expected_speed, expected_desc }) => {
      const { megabits, label } = speedOf(user);
      return (
        megabits >= expected_speed &&
        (expected_desc === null || expected_desc.toLowerCase() === label.toLowerCase())
      );
    },
  ),

  assert_internet_not_excellent: taking({}, ({ user }) => speedOf(user).label !== 'Excellent'),
} satisfies Record<string, (state: State, args: unknown) => boolean>;
