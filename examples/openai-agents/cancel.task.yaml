id: cancels-a-course
user:
  script:
    - I am ines@example.com. What would I get back if I dropped my course?
    - Yes, please cancel booking B-31.
expect:
  actions:
    - { tool: find_member, args: { email: ines@example.com } }
    - { tool: get_booking, args: { booking_id: B-31 } }
    - { tool: cancel_booking, args: { booking_id: B-31 } }
  agent: bookings
  says: [85]
