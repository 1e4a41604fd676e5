id: ends-a-box
user:
  script:
    - I am tomas@example.com. We are moving away, so what happens to our box?
    - Yes, please end box V-58.
expect:
  calls:
    - { tool: find_customer, args: { email: tomas@example.com } }
    - { tool: end_box, args: { box_id: V-58 } }
  # This is the app's own data, as the state hook gives it.
  state:
    - state.boxes["V-58"].status == "ended"
