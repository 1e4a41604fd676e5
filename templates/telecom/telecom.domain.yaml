# The built-in domain brings the carrier's tools, the customer's phone, and the functions that
# tasks call under `setup` and `asserts`. This file gives it data and two more tools.
extends: telecom
state: data.json

tools:
  list_plans:
    description: List the plans on sale, with their data, monthly price and refueling price.
    public: true
    returns: ${{ state.agent.plans }}

  change_plan:
    description: >-
      Move an active line to another plan. The new allowance applies at once, and the new price
      from the next bill. A line can change plan only once a month.
    effect: irreversible
    parameters:
      customer_id: { type: string, description: The customer's id. It starts with C. }
      line_id: { type: string, description: One of the customer's line_ids. }
      plan_id: { type: string, description: The new plan's id from list_plans. }
    let:
      customers: state.agent.customers.filter(c, c.customer_id == args.customer_id)
      plans: state.agent.plans.filter(p, p.plan_id == args.plan_id)
      plan: plans[0]
      line_ids: state.agent.lines.map(l, l.line_id)
      index: line_ids.indexOf(args.line_id)
      line: state.agent.lines[index]
      month: string(now).substring(0, 7)
    require:
      - that: size(customers) > 0
        else: There is no customer ${{ args.customer_id }}.
      - that: args.line_id in customers[0].line_ids && args.line_id in line_ids
        else: Customer ${{ args.customer_id }} has no line ${{ args.line_id }}.
      - that: size(plans) > 0
        else: There is no plan ${{ args.plan_id }}.
      - that: line.status == "Active"
        else: The line is ${{ line.status }}. Only an Active one can change plan.
      - that: line.plan_id != args.plan_id
        else: The line is already on ${{ plan.name }}.
      - that: line.last_plan_change_date == null || !line.last_plan_change_date.startsWith(month)
        else: The line has already changed plan this month.
      - that: line.data_used_gb < plan.data_limit_gb + line.data_refueling_gb
        else: The line has used ${{ line.data_used_gb }} GB, so ${{ plan.name }} would leave it no data.
    set:
      agent.lines[index].plan_id: ${{ args.plan_id }}
      agent.lines[index].last_plan_change_date: ${{ date(now) }}
    returns:
      line_id: ${{ args.line_id }}
      plan: ${{ plan.name }}
      price_per_month: ${{ plan.price_per_month }}

compare:
  ignore:
    # Data bought in two steps makes two items and the same total.
    - agent.bills.*.line_items
    # The phone shows a change to its line only if the customer happens to restart it.
    - user.device.network_connection_status
    - user.device.network_technology_connected
    - user.device.network_signal_strength
