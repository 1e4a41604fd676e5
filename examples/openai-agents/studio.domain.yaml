state: data.json

# The app prints its own definitions, so they cannot drift from the code.
import:
  command:
    - python
    - -c
    - |
      import app, json
      from agents.models.chatcmpl_converter import Converter
      print(json.dumps([Converter.tool_to_openai(t) for t in app.reception.tools + app.bookings.tools]))

# What each tool means. team/ runs these in place of the Python functions.
tools:
  find_member:
    identifies: true
    effect: read
    require:
      - that: args.email in state.members
        else: No member has that email.
    returns: ${{ state.members[args.email] }}

  get_booking:
    effect: read
    require:
      - that: args.booking_id in state.bookings
        else: There is no such booking.
    returns: ${{ state.bookings[args.booking_id] }}

  cancel_booking:
    effect: irreversible
    require:
      - that: args.booking_id in state.bookings && state.bookings[args.booking_id].status == "booked"
        else: There is no such booking to cancel.
    set:
      bookings[args.booking_id].status: cancelled
    returns: ${{ state.bookings[args.booking_id] }}
