// Synthetic and model-labelled. Each row is: name | effect and access | description | parameters.
const ROWS = `
getOrderStatus | read | Fetch the current status of an order. | orderId
orders_cancel | irreversible | Cancels an order that has not shipped. | order_id, reason
mcp__billing__issue_refund | irreversible | Refund a charge to the original card. | charge_id, amount:number
crm_lookup_customer_by_phone | read identifies | Find the customer record for a phone number. | phone_number
verifyCallerIdentity | read identifies | Checks the caller's date of birth and postcode. | dateOfBirth, postcode
search_products | read public | Full-text search of the catalogue. | query
escalateToSupervisor | transfer | Pass the call on. | summary
live_agent | transfer | Connects the customer with a human agent. |
transfer_funds | irreversible | Move money between two accounts. | from_account, to_account, amount:number
transfer_to_billing_agent | transfer | Hand off to the billing agent. |
transferOwnership | irreversible | Make another user the owner of the workspace. | workspaceId, newOwnerEmail
add_to_cart | write | Put an item in the basket. | sku, quantity:integer
removeFromCart | write | Take an item out of the basket. | sku
checkout | irreversible | Pay for everything in the basket. | payment_method_id
apply_coupon | write | Apply a discount code to the cart. | code
GMAIL_SEND_EMAIL | irreversible | Sends an email from the user's account. | recipient_email, subject, body
GMAIL_CREATE_DRAFT | write | Saves an email without sending it. | recipient_email, subject, body
slack_post_message | irreversible | Post to a channel. | channel, text
calendar-list-events | read | Events between two dates. | start_date, end_date
calendar-delete-event | irreversible | Removes an event and notifies its guests. | event_id
bookAppointment | irreversible | Book a slot with a clinician. | patientId, slotId
available_slots | read public | Open appointment times at a clinic. | clinic, date
requestPrescriptionRefill | irreversible | Sends a refill request to the pharmacy. | prescriptionId
lab_results | read | The patient's most recent lab results. | patient_id
update_contact_preferences | write | Choose how we get in touch. | channel
updateShippingAddress | write | Change the address on the customer's profile. | street, city, zip
change_flight | irreversible | Move a booking to another flight. Fees may apply. | pnr, flight_number
seat_map | read public | Shows the seats of a flight. | flight_number
check_in_passenger | irreversible | Check in and issue a boarding pass. | pnr, last_name
checkBaggageAllowance | read | How many bags a ticket includes. | ticketNumber
freeze_card | write | Temporarily freeze a card. It can be unfrozen at any time. | card_id
report_card_stolen | irreversible | Cancels the card and orders a new one. | card_id
payBill | irreversible | Pay a bill from the current account. | billId, amount:number
account_balance | read | | account_id
exchange_rate | read public | Today's rate between two currencies. | base, target
close_account | irreversible | | account_id
send_otp | write public | Text a one-time code to the customer. | phone
verify_otp | read identifies | Check the code that the customer reads out. | code
authenticate | read identifies | | member_id, pin
resetPassword | irreversible | Invalidates the password and emails a link. | username
create_ticket | write | Open a support ticket. | subject, description
addTicketComment | write | Add an internal comment. | ticketId, comment
kb_search | read public | Search help articles. | query
faq | read public | Answers common questions. | question
k8s_scale_deployment | write | Set the number of replicas. | deployment, replicas:integer
kubectl_apply | irreversible | Apply a manifest to the cluster. | manifest
run_sql | irreversible | Run any SQL statement on the production database. | statement
query_database | read | Run a read-only SELECT. | sql
dropTable | irreversible | | table
read_file | read | Read a file. | path
write_file | irreversible | Write a file, overwriting whatever is there. | path, content
github_merge_pull_request | irreversible | Merge a pull request. | repo, pull_number:integer
github_add_label | write | Label an issue. | issue_number:integer, label
set_thermostat | write | Set the target temperature. | degrees:number
turn_on_lights | write | Turns the lights on in a room. | room
unlock_front_door | irreversible | Unlocks the door. |
getWeather | read public | Weather for a city. | city
think | read public | Write down a thought. Nothing is changed. | thought
end_call | write | Hang up. |
fileClaim | irreversible | Submit an insurance claim. | policyNumber, incidentDate, description
get_quote | read public | Price a policy for a car. | make, model, year:integer
find_or_create_contact | write | Look a contact up, and add it if it is missing. | email
place_market_order | irreversible | Buy or sell at the market price. | symbol, side, quantity:integer
refund_policy | read public | The rules on refunds. |
return_eligibility | read | Whether an item can still be sent back. | order_id, item_id
startReturn | irreversible | Begin a return and email a label. | orderId
pause_subscription | write | Pause deliveries. The customer can resume whenever they like. | subscription_id
schedule_callback | write | Ask for a call at a later time. | phone, time
cancelar_pedido | irreversible | Cancela un pedido. | pedido_id
consultar_saldo | read | Devuelve el saldo de la cuenta. | cuenta_id
whoami | read | The signed-in user's profile. |
submit_feedback | write | Record a rating for this conversation. | rating:integer
`;

export const LABELLED = ROWS.trim()
  .split('\n')
  .map((row) => {
    const [name, label, description, fields] = row.split('|').map((cell) => cell.trim());
    const [effect, access] = label.split(' ');
    const typed = fields ? fields.split(', ').map((field) => field.split(':')) : [];
    const parameters = {
      type: 'object',
      properties: Object.fromEntries(typed.map(([key, type = 'string']) => [key, { type }])),
      required: typed.map(([key]) => key),
    };
    return { definition: { name, description, parameters }, effect, access };
  });
