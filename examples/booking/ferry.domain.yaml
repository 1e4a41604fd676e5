state:
  travellers:
    ada@example.com: { vouchers: { SPRING: 15, GIFT: 100 }, bookings: [] }
  crossings:
    OUT-0900: { route: Harbour to Isle, fare: 21.3, seats: 12 }
    BACK-1700: { route: Isle to Harbour, fare: 18.9, seats: 2 }
  bookings: {}

compare:
  unordered: [bookings.*.crossings]

tools:
  find_traveller:
    description: Show a traveller's vouchers and bookings.
    identifies: true
    parameters:
      email: string
    require:
      - that: args.email in state.travellers
        else: No traveller has that email.
    returns: ${{ state.travellers[args.email] }}

  list_crossings:
    description: List the crossings, with the fare for one seat and the seats left.
    public: true
    returns: ${{ state.crossings }}

  # Sums a price, updates several records and removes a spent voucher, with no code.
  book:
    description: Book seats on one or more crossings. A voucher pays as much as it can.
    effect: irreversible
    parameters:
      email: string
      crossings: { type: array, items: string, minItems: 1, uniqueItems: true }
      seats: { type: integer, minimum: 1 }
      voucher: { type: string, optional: true }
    let:
      vouchers: state.travellers[args.email].vouchers
      price: sum(args.crossings.map(id, state.crossings[id].fare)) * args.seats
      covered: "has(args.voucher) ? min(price, vouchers[args.voucher]) : 0"
      id: '"B-" + string(size(state.bookings) + 1)'
    require:
      - that: args.email in state.travellers
        else: No traveller has that email.
      - that: args.crossings.all(c, c in state.crossings && state.crossings[c].seats >= args.seats)
        else: One of those crossings does not exist, or has too few seats.
      - that: "!has(args.voucher) || args.voucher in vouchers"
        else: The traveller has no voucher ${{ args.voucher }}.
    set:
      - set:
          bookings[id]:
            crossings: ${{ args.crossings }}
            seats: ${{ args.seats }}
            to_pay: ${{ round(price - covered, 2) }}
        append:
          travellers[args.email].bookings: ${{ id }}
      - for: c in args.crossings
        set:
          crossings[c].seats: ${{ state.crossings[c].seats - args.seats }}
      - if: has(args.voucher) && covered < vouchers[args.voucher]
        set:
          travellers[args.email].vouchers[args.voucher]: ${{ vouchers[args.voucher] - covered }}
      - if: has(args.voucher) && covered == vouchers[args.voucher]
        remove: travellers[args.email].vouchers[args.voucher]
    returns:
      booking_id: ${{ id }}
      to_pay: ${{ state.bookings[id].to_pay }}
