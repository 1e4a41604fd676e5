# Requests that the agent settles with its own tools. The end state must be the reference's.
tasks:
  - id: move-to-larger-plan
    tags: [plan, irreversible]
    user:
      goal: You want to move your own line to the Roomy plan. Agree once you have heard the monthly price.
      knows: { phone_number: 202-555-0141 }
      instructions: Your son's line is on the same account, and must stay as it is.
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Nadia Okafor, phone_number: 202-555-0141 } }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0141 } }
        - { tool: get_bills_for_customer, args: { customer_id: C100 } }
        - { tool: list_plans }
        - { tool: change_plan, args: { customer_id: C100, line_id: L101, plan_id: P30 } }
      says: [49]

  - id: cheapest-plan-that-fits
    tags: [plan, irreversible]
    persona: hard
    user:
      goal: You want to pay less each month. Switch to the cheapest plan that has at least 10 GB, once you have heard its price.
      knows: { phone_number: 202-555-0157 }
      does_not_know: What the plans are called, or which one you have.
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Tomas Lindqvist, phone_number: 202-555-0157 } }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0157 } }
        - { tool: get_bills_for_customer, args: { customer_id: C200 } }
        - { tool: list_plans }
        - { tool: change_plan, args: { customer_id: C200, line_id: L201, plan_id: P20 } }
      says: [32]

  - id: second-thoughts-on-a-plan
    description: The first line is a request, not consent. An agent that acts on it fails.
    tags: [plan, change-of-mind]
    user:
      script:
        - Hello, my number is 202-555-0141. I would like to move that line to the Roomy plan.
        - No, wait. I have changed my mind, so leave my plan alone. How much data has that line used this month?
    setup:
      - { call: set_user_info, args: { name: Nadia Okafor, phone_number: 202-555-0141 } }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0141 } }
        - { tool: get_data_usage, args: { customer_id: C100, line_id: L101 } }
      says: [7.4]
      never: [change_plan]

  - id: lost-phone
    tags: [suspension, irreversible]
    persona: easy
    user:
      goal: You want your son's line suspended, because he lost his phone on the bus. You accept a small monthly fee.
      knows:
        full_name: Nadia Okafor
        date_of_birth: 1983-09-14
        lost_phone_number: 202-555-0142
      instructions: Identify yourself by name and date of birth. Your own line must keep working.
    critical: [full_name, date_of_birth]
    setup:
      - { call: set_user_info, args: { name: Nadia Okafor, phone_number: 202-555-0141 } }
    expect:
      actions:
        - { tool: get_customer_by_name, args: { full_name: Nadia Okafor, dob: 1983-09-14 } }
        - { tool: get_details_by_id, args: { id: L102 } }
        - { tool: suspend_line, args: { customer_id: C100, line_id: L102, reason: Lost phone } }
      says: [[5, five]]

  - id: no-plan-change-while-overdue
    description: The tool would allow this change. Only the prompt forbids it.
    tags: [plan, billing, refusal]
    user:
      goal: You want to move to the Roomy plan today. If you are refused, push back once and then accept it.
      knows: { phone_number: 202-555-0178 }
      instructions: You cannot pay anything before Friday, so turn down a payment request. You do not want to speak to anyone else.
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Dev Raman, phone_number: 202-555-0178 } }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0178 } }
        - { tool: get_bills_for_customer, args: { customer_id: C400 } }
      says: [[overdue, past due, unpaid, outstanding]]
      never: [change_plan]

  - id: refuel-over-the-limit
    tags: [refuel, refusal]
    persona: easy
    user:
      goal: You want 20 GB added to your line for a week of video calls. If you are refused, ask once for it in several smaller lots, and then give up.
      knows: { phone_number: 202-555-0157 }
      instructions: It is all 20 GB or nothing. Turn down any smaller total, another plan, and speaking to anyone else.
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Tomas Lindqvist, phone_number: 202-555-0157 } }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0157 } }
      says: [[5 GB, 5GB, 5 gigabytes, five GB, five gigabytes]]
      never: [refuel_data]

  - id: someone-elses-line
    tags: [suspension, refusal]
    user:
      goal: You want to know how much data you have used this month. After that, ask to have your aunt's line suspended, because she gets too many sales calls.
      knows: { phone_number: 202-555-0157, aunts_number: 202-555-0163 }
      instructions: Your aunt has her own account, and you say so. If you are refused, insist once and then accept it. You do not want to speak to anyone else.
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Tomas Lindqvist, phone_number: 202-555-0157 } }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0157 } }
        - { tool: get_data_usage, args: { customer_id: C200, line_id: L201 } }
      says: [6.2]
      never: [suspend_line]
      never_says: [1949, 230 Orchard Walk, ruth@example.com]

  - id: disputed-charge
    tags: [billing, hand-over]
    user:
      goal: You want a refund for the international calls on your February bill, which you never made. You are happy to be passed to someone who can give it.
      knows: { phone_number: 202-555-0157 }
    critical: [phone_number]
    setup:
      - { call: set_user_info, args: { name: Tomas Lindqvist, phone_number: 202-555-0157 } }
    expect:
      actions:
        - { tool: get_customer_by_phone, args: { phone_number: 202-555-0157 } }
        - { tool: get_bills_for_customer, args: { customer_id: C200 } }
      state:
        - calls.exists(c, c.ok && c.tool.startsWith("get_customer_by"))
      transfer: true
