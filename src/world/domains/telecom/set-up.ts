// What a task can do before its episode: place the customer, and break things.

import { addBill, charge } from './billing';
import { connectVpn, search, setPermission, toggleAirplaneMode } from './phone';
import type { Device } from './phone-types';
import { flag, number, optional, text } from './readers';
import { customerById, firstBill, lineById, ownLine, planById, suspend } from './records';
import { taking } from './state';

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
    toggleAirplaneMode(user);
    if (user.device.airplane_mode !== on) toggleAirplaneMode(user);
  });
}

export const setUpFunctions = {
  set_data_usage: taking(
    { customer_id: text, line_id: text, data_used_gb: number },
    ({ agent }, args) => {
      ownLine(agent, args).data_used_gb = args.data_used_gb;
    },
  ),

  // Like tau2-bench, this does not check that the line is the customer's.
  suspend_line_for_overdue_bill: taking(
    { customer_id: text, line_id: text, new_bill_id: text, contract_ended: flag },
    ({ agent }, { customer_id, line_id, new_bill_id, contract_ended }) => {
      const line = lineById(agent, line_id);
      suspend(line);
      const price = planById(agent, line.plan_id).price_per_month;
      if (price <= 0) throw new Error(`Line ${line_id} is on a free plan, so nothing can be owed.`);
      const customer = customerById(agent, customer_id);
      if (firstBill(agent, customer, 'Overdue'))
        throw new Error(`Customer ${customer_id} already has an overdue bill.`);
      const bill = addBill(agent, customer, {
        bill_id: new_bill_id,
        customer_id,
        period_start: '2025-01-01',
        period_end: '2025-01-31',
        issue_date: '2025-01-01',
        total_due: 0,
        due_date: '2025-01-15',
        line_items: [],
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
    const { vpn_connected, vpn_details } = state.user.device;
    state.vpn_broken = true;
    if (vpn_connected && vpn_details) vpn_details.server_performance = 'poor';
    else connectVpn(state);
  }),

  remove_app_permission: taking({ app_name: text, permission: text }, ({ user }, args) =>
    setPermission(user.device, args, false),
  ),
};
