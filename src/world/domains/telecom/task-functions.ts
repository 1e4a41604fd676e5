import type * as z from 'zod';
import {
  addBill,
  charge,
  customerById,
  findBill,
  firstBill,
  lineById,
  ownBill,
  ownLine,
  planById,
  suspend,
} from './carrier';
import { exactly, flag, number, optional, read, text } from './checks';
import {
  afterAirplaneMode,
  connectionStatus,
  connectVpn,
  type Device,
  dataWorks,
  mmsWorks,
  type Phone,
  search,
  setPermission,
  speedOf,
} from './phone';
import type { State } from './state';

const LINE = { customer_id: text, line_id: text };

/** What a task can do before its episode: place the customer, and break things. */
export const setUpFunctions = {
  set_data_usage: taking({ ...LINE, data_used_gb: number }, ({ agent }, args) => {
    ownLine(agent, args).data_used_gb = args.data_used_gb;
  }),

  // Like tau2-bench, this does not check that the line is the customer's.
  suspend_line_for_overdue_bill: taking(
    { ...LINE, new_bill_id: text, contract_ended: flag },
    ({ agent }, { customer_id, line_id, new_bill_id, contract_ended }) => {
      const line = lineById(agent, line_id);
      suspend(line);
      const price = planById(agent, line.plan_id).price_per_month;
      if (price <= 0) throw new Error(`Line ${line_id} is on a free plan, so nothing can be owed.`);
      const customer = customerById(agent, customer_id);
      if (firstBill(agent, customer, 'Overdue'))
        throw new Error(`Customer ${customer_id} already has an overdue bill.`);
      const bill = addBill(agent, customer, {
        id: new_bill_id,
        month: '2025-01',
        status: 'Overdue',
      });
      charge(bill, `Charge for line ${line_id}`, price);
      if (contract_ended) line.contract_end_date = '2025-01-31';
    },
  ),

  get_available_plan_ids: taking({}, ({ agent }) => agent.plans.map((plan) => plan.plan_id)),

  set_user_info: taking({ name: text, phone_number: text }, ({ user }, args) => {
    Object.assign(user.surroundings, args);
  }),

  set_user_location: taking({ abroad: flag }, ({ user }, { abroad }) => {
    user.surroundings.is_abroad = abroad;
  }),

  simulate_network_search: thenSearch({}),
  turn_airplane_mode_on: airplaneMode(true),
  turn_airplane_mode_off: airplaneMode(false),
  turn_data_on: quietly({ data_enabled: true }),
  turn_data_off: thenSearch({ data_enabled: false }),
  turn_roaming_on: thenSearch({ roaming_enabled: true }),
  turn_roaming_off: thenSearch({ roaming_enabled: false }),
  turn_data_saver_mode_on: quietly({ data_saver_mode: true }),
  turn_data_saver_mode_off: quietly({ data_saver_mode: false }),
  unseat_sim_card: thenSearch({ sim_card_missing: true }),

  lock_sim_card: taking({ mode: text }, ({ user }, { mode }) => {
    if (mode === 'pin' || mode === 'puk') user.device.sim_card_status = `locked_${mode}`;
    search(user);
  }),

  break_apn_settings: taking({}, ({ user }) => {
    user.device.active_apn_settings.apn_name = 'broken';
    search(user);
  }),

  break_apn_mms_setting: taking({}, ({ user }) => {
    user.device.active_apn_settings.mmsc_url = null;
  }),

  set_wifi_calling: taking(
    { enabled: flag, mms_over_wifi: optional(flag) },
    ({ user: { device } }, { enabled, mms_over_wifi }) => {
      device.wifi_calling_enabled = enabled;
      if (mms_over_wifi !== null) device.wifi_calling_mms_over_wifi = mms_over_wifi;
    },
  ),

  break_vpn: taking({}, (state) => {
    const { device } = state.user;
    state.vpn_broken = true;
    if (device.vpn_connected && device.vpn_details) device.vpn_details.server_performance = 'poor';
    else connectVpn(device, state.vpn_broken);
  }),

  remove_app_permission: taking({ app_name: text, permission: text }, ({ user }, args) =>
    setPermission(user.device, args, false),
  ),
};

/** What a task can ask about the end state. */
export const assertions = {
  assert_data_refueling_amount: taking(
    { ...LINE, expected_amount: number },
    ({ agent }, args) =>
      Math.abs(ownLine(agent, args).data_refueling_gb - args.expected_amount) < 1e-6,
  ),

  assert_line_status: taking(
    { ...LINE, expected_status: text },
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

/** A set-up function or an assertion. Tasks call these, so no schema has checked the arguments. */
function taking<Fields extends z.ZodRawShape, Result>(
  parameters: Fields,
  run: (state: State, args: z.infer<z.ZodObject<Fields>>) => Result,
): (state: State, args: unknown) => Result {
  const schema = exactly(parameters);
  return (state, args) => run(state, read(schema, args));
}

/** A change that the phone does not notice until it next looks for the network. */
function quietly(change: Partial<Device>) {
  return taking({}, ({ user }) => {
    Object.assign(user.device, change);
  });
}

function thenSearch(change: Partial<Device>) {
  return taking({}, ({ user }) => {
    Object.assign(user.device, change);
    search(user);
  });
}

/** A switch that is already in position goes there and back, which drops the VPN. */
function airplaneMode(on: boolean) {
  return taking({}, ({ user }) => {
    do {
      user.device.airplane_mode = !user.device.airplane_mode;
      afterAirplaneMode(user);
    } while (user.device.airplane_mode !== on);
  });
}

function statusOf(actual: (phone: Phone) => boolean) {
  return taking(
    { expected_status: flag },
    ({ user }, args) => actual(user) === args.expected_status,
  );
}
