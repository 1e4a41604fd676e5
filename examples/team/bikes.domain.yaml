state:
  riders:
    noor@example.com: { name: Noor, pass_id: P-204 }
  passes:
    P-204: { kind: annual, status: active, refund: 48 }
  bikes:
    B-771: { status: in service }

tools:
  find_rider:
    description: Find a rider by their email.
    identifies: true
    parameters:
      email: string
    require:
      - that: args.email in state.riders
        else: No rider has that email.
    returns: ${{ state.riders[args.email] }}

  get_pass:
    description: Show a pass, and what cancelling it would refund.
    parameters:
      pass_id: string
    require:
      - that: args.pass_id in state.passes
        else: There is no such pass.
    returns: ${{ state.passes[args.pass_id] }}

  cancel_pass:
    description: Cancel a pass and pay its refund.
    effect: irreversible
    parameters:
      pass_id: string
    require:
      - that: args.pass_id in state.passes
        else: There is no such pass.
    set:
      passes[args.pass_id].status: cancelled
    returns: ${{ state.passes[args.pass_id] }}

  report_fault:
    description: Take a bike out of service.
    effect: write
    parameters:
      bike_id: string
    require:
      - that: args.bike_id in state.bikes
        else: There is no such bike.
    set:
      bikes[args.bike_id].status: awaiting repair
    returns:
      ticket: T-${{ args.bike_id }}
