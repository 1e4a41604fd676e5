# Tool definitions that already exist, and no state. Each task says what the tools answer.
import: tools.json
tools:
  getReservation: { effect: read, identifies: true }
  cancelReservation: { effect: irreversible }
