# Mobile data and picture messages. Most of these need the agent and the customer both to act.
tasks:
  - id: out-of-data
    tags: [data, refuel, irreversible]
    user:
      goal: Your mobile data has stopped working. You are done when a speed test works.
      knows: { phone_number: 202-555-0141 }
      instructions: If you have run out, buy exactly 3 GB once you have heard the total. You do not want another plan.
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Nadia Okafor, phone_number: 202-555-0141 } }
      - { call: set_data_usage, args: { customer_id: C100, line_id: L101, data_used_gb: 12.1 } }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0141 } }
        - { tool: get_data_usage, args: { customer_id: C100, line_id: L101 } }
        - { tool: refuel_data, args: { customer_id: C100, line_id: L101, gb_amount: 3 } }
        - { tool: run_speed_test, by: user }
      match: state
      asserts:
        - { call: assert_mobile_data_status, args: { expected_status: true } }
        - call: assert_data_refueling_amount
          args: { customer_id: C100, line_id: L101, expected_amount: 3 }
      says: ["10.50"]
      never:
        - change_plan
        - suspend_line
        - { tool: refuel_data, args: { line_id: L102 } }

  - id: no-data-abroad
    tags: [data, roaming, both-sides]
    persona: easy
    user:
      goal: You have just landed in Portugal, and your mobile data does not work. You are done when a speed test works.
      knows: { phone_number: 202-555-0157 }
      instructions: Agree to anything that is free.
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Tomas Lindqvist, phone_number: 202-555-0157 } }
      - { call: set_user_location, args: { abroad: true } }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0157 } }
        - { tool: enable_roaming, args: { customer_id: C200, line_id: L201 } }
        - { tool: toggle_roaming, by: user }
        - { tool: run_speed_test, by: user }
      match: state
      asserts:
        - { call: assert_mobile_data_status, args: { expected_status: true } }
      never: [refuel_data, change_plan, suspend_line]

  - id: slow-data
    tags: [data, phone-only]
    user:
      goal: Your mobile data is very slow. You are done only when a speed test says Excellent.
      knows: { phone_number: 202-555-0157 }
      does_not_know: Which settings slow it down.
      instructions: You can do without your VPN.
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Tomas Lindqvist, phone_number: 202-555-0157 } }
      - { call: turn_data_saver_mode_on }
      - { call: set_network_mode_preference, args: { mode: 3g_only } }
      - { call: break_vpn }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0157 } }
        - { tool: toggle_data_saver_mode, by: user }
        - { tool: set_network_mode_preference, by: user, args: { mode: 4g_5g_preferred } }
        - { tool: disconnect_vpn, by: user }
        - { tool: run_speed_test, by: user }
      match: state
      asserts:
        - { call: assert_internet_speed, args: { expected_speed: 100 } }
      state:
        - state.agent == before.agent

  - id: data-off-and-used-up
    tags: [data, refuel, irreversible, both-sides]
    persona: hard
    user:
      goal: You cannot get on the internet with your phone. You are done when a speed test works.
      knows: { phone_number: 202-555-0163 }
      does_not_know: How much data you have, or what you may have switched off.
      instructions: If you have run out, buy exactly 2 GB once you have heard the total. You do not want another plan.
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Ruth Calloway, phone_number: 202-555-0163 } }
      - { call: set_data_usage, args: { customer_id: C300, line_id: L301, data_used_gb: 3 } }
      - { call: turn_data_off }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0163 } }
        - { tool: toggle_data, by: user }
        - { tool: get_data_usage, args: { customer_id: C300, line_id: L301 } }
        - { tool: refuel_data, args: { customer_id: C300, line_id: L301, gb_amount: 2 } }
        - { tool: run_speed_test, by: user }
      match: state
      asserts:
        - { call: assert_mobile_data_status, args: { expected_status: true } }
        - call: assert_data_refueling_amount
          args: { customer_id: C300, line_id: L301, expected_amount: 2 }
      says: [12]
      never: [change_plan]

  - id: pictures-will-not-send
    tags: [mms, phone-only]
    persona: easy
    user:
      goal: You cannot send picture messages. You are done when one can be sent.
      knows: { phone_number: 202-555-0141 }
      does_not_know: Which settings are wrong.
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Nadia Okafor, phone_number: 202-555-0141 } }
      - { call: break_apn_mms_setting }
      - { call: remove_app_permission, args: { app_name: messaging, permission: storage } }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0141 } }
        - { tool: grant_app_permission, by: user, args: { app_name: messaging, permission: storage } }
        - { tool: reset_apn_settings, by: user }
        - { tool: reboot_device, by: user }
        - { tool: can_send_mms, by: user }
      match: state
      asserts:
        - { call: assert_can_send_mms, args: { expected_status: true } }
      state:
        - state.agent == before.agent

  - id: pictures-from-abroad
    tags: [mms, roaming, both-sides]
    persona: hard
    user:
      goal: You are on holiday in Japan, and cannot send picture messages home. You are done when one can be sent.
      knows: { phone_number: 202-555-0141 }
      does_not_know: What roaming is.
      instructions: Agree to anything that is free.
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Nadia Okafor, phone_number: 202-555-0141 } }
      - { call: set_user_location, args: { abroad: true } }
      - { call: turn_roaming_on }
      - { call: set_wifi_calling, args: { enabled: true, mms_over_wifi: true } }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0141 } }
        - { tool: get_details_by_id, args: { id: L101 } }
        - { tool: enable_roaming, args: { customer_id: C100, line_id: L101 } }
        - { tool: toggle_wifi_calling, by: user }
        - { tool: can_send_mms, by: user }
      match: state
      asserts:
        - { call: assert_can_send_mms, args: { expected_status: true } }
      never: [refuel_data, change_plan, suspend_line]
