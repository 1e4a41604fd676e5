state:
  customers:
    C-17: { email: mira@example.com, owed: 0 }
    C-42: { email: otto@example.com, owed: 1.2 }
  parcels:
    KP-4821: { customer: C-17, status: in transit, deliver_to: home }
    KP-4877: { customer: C-17, status: out for delivery, deliver_to: home }
    KP-5190: { customer: C-42, status: in locker, deliver_to: Market Hall }
  lockers:
    Market Hall: { fee: 1.9 }
    North Station: { fee: 2.5 }
  app: { code_on_server: expired, code_on_phone: expired }

tools:
  find_customer:
    description: Find a customer and their parcels by email.
    identifies: true
    parameters:
      email: string
    let:
      found: state.customers.filter(id, state.customers[id].email == args.email.lowerAscii())
    require:
      - that: size(found) > 0
        else: No customer has that email.
    returns:
      customer_id: ${{ found[0] }}
      parcels: ${{ state.parcels.filter(id, state.parcels[id].customer == found[0]) }}

  get_parcel:
    description: Show where a parcel is and where it is going.
    parameters:
      parcel_id: { type: string, description: "Such as KP-1234." }
    require:
      - that: args.parcel_id in state.parcels
        else: There is no parcel ${{ args.parcel_id }}.
    returns: ${{ state.parcels[args.parcel_id] }}

  list_lockers:
    description: List the lockers, each with its fee for a redirect.
    public: true
    returns: ${{ state.lockers }}

  redirect_parcel:
    description: Send a parcel to a locker for good, and charge the fee.
    effect: irreversible
    parameters:
      parcel_id: string
      locker: string
    let:
      parcel: state.parcels[args.parcel_id]
      fee: state.lockers[args.locker].fee
    require:
      - that: args.parcel_id in state.parcels && args.locker in state.lockers
        else: There is no such parcel or locker.
      - that: parcel.status == "in transit"
        else: A parcel that is ${{ parcel.status }} cannot be redirected.
    set:
      parcels[args.parcel_id].deliver_to: ${{ args.locker }}
      customers[parcel.customer].owed: ${{ state.customers[parcel.customer].owed + fee }}
    returns: Redirected.

  send_new_code:
    description: Issue a new locker code to the customer's app.
    effect: write
    set:
      app.code_on_server: valid
    returns: A new code is waiting in the app.

  hand_over:
    description: Pass the conversation to a person.
    effect: transfer
    parameters:
      summary: string

user_tools:
  refresh_app:
    description: Pull down in the app to fetch the latest code.
    effect: write
    set:
      app.code_on_phone: ${{ state.app.code_on_server }}
    returns: The app has refreshed.

  scan_code:
    description: Hold the code up to the locker's scanner.
    effect: write
    require:
      - that: state.app.code_on_phone == "valid"
        else: The screen says "Code expired".
    set:
      parcels["KP-5190"].status: collected
    returns: A door springs open.
