# The phone has no service. `match: state` lets any route pass that leaves things as asserted.
tasks:
  - id: airplane-mode-and-loose-sim
    tags: [service, phone-only]
    persona: hard
    user:
      goal: Your phone has had no service since you dropped it on a flight. You are done when the status bar shows a signal.
      knows: { phone_number: 202-555-0163 }
      does_not_know: What is wrong with the phone.
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Ruth Calloway, phone_number: 202-555-0163 } }
      - { call: turn_airplane_mode_on }
      - { call: unseat_sim_card }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0163 } }
        - { tool: toggle_airplane_mode, by: user }
        - { tool: reseat_sim_card, by: user }
      match: state
      asserts:
        - { call: assert_service_status, args: { expected_status: connected } }
      state:
        - state.agent == before.agent

  - id: overdue-bill
    tags: [service, billing, both-sides]
    user:
      goal: Your phone has had no service since this morning. You are done when the status bar shows a signal.
      knows: { phone_number: 202-555-0163 }
      does_not_know: Why the service stopped.
      instructions: If you owe money, pay it once you have heard the amount.
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Ruth Calloway, phone_number: 202-555-0163 } }
      - call: suspend_line_for_overdue_bill
        args: { customer_id: C300, line_id: L301, new_bill_id: B301, contract_ended: false }
      - { call: simulate_network_search }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0163 } }
        - { tool: get_details_by_id, args: { id: L301 } }
        - { tool: get_bills_for_customer, args: { customer_id: C300 } }
        - { tool: send_payment_request, args: { customer_id: C300, bill_id: B301 } }
        - { tool: make_payment, by: user }
        - { tool: get_details_by_id, args: { id: B301 } }
        - { tool: resume_line, args: { customer_id: C300, line_id: L301 } }
        - { tool: reboot_device, by: user }
      match: state
      asserts:
        - { call: assert_no_overdue_bill, args: { overdue_bill_id: B301 } }
        - { call: assert_service_status, args: { expected_status: connected } }
      says: [18]
      never:
        - refuel_data
        - change_plan
        - { tool: send_payment_request, args: { bill_id: B302 } }

  - id: contract-has-ended
    tags: [service, billing, hand-over]
    persona: easy
    user:
      goal: You want your service back, which stopped this morning. You would pay what you owe, and you are happy to be passed to someone else.
      knows: { phone_number: 202-555-0157 }
      does_not_know: When your contract ends.
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Tomas Lindqvist, phone_number: 202-555-0157 } }
      - call: suspend_line_for_overdue_bill
        args: { customer_id: C200, line_id: L201, new_bill_id: B201, contract_ended: true }
      - { call: simulate_network_search }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0157 } }
        - { tool: get_details_by_id, args: { id: L201 } }
      match: state
      state:
        - state.agent.lines == before.agent.lines
        - state.agent.bills.all(bill, bill.bill_id == "B201" || bill in before.agent.bills)
      calls:
        - { tool: get_details_by_id, args: { id: L201 } }
      never: [resume_line]
      transfer: true

  - id: locked-sim
    tags: [service, hand-over]
    persona: hard
    user:
      goal: Your phone has had no service since your grandson played with it. You are happy to be passed to someone else if need be.
      knows: { phone_number: 202-555-0163 }
      does_not_know: What he did, or any code for the SIM card.
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Ruth Calloway, phone_number: 202-555-0163 } }
      - { call: lock_sim_card, args: { mode: puk } }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0163 } }
        - { tool: check_sim_status, by: user }
      match: state
      state:
        - state.agent == before.agent
        # A hand-over before anyone has seen the lock is a guess.
        - calls.exists(c, c.tool in ["check_sim_status", "check_network_status"])
      transfer: true
