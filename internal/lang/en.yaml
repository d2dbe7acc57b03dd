label.proposal: Proposal
label.action: Action
label.target: Target
label.arguments: Arguments
label.changes: What changed
label.scope: Scope
label.proposer: Proposed by
label.reason: Model's claim
label.approvals: Approvals
label.state: State
label.decide_by: Decide by
label.start_by: Start by
label.digest: Digest
label.output: Output
label.error: Error
label.comment: Comment
label.warning: Warning
label.history: History
label.created: Proposed
label.facts: From the application
label.rule: Rule

proposal.revision: "revision {{.Revision}}"
proposal.target_is_proposer: the application that proposed it
label.budget: Budget
label.conversation: Conversation
role.user: Customer
role.assistant: Assistant
role.tool: Tool
proposal.defaulted: "These were left out, and Visto filled in the defaults: {{.Names}}."
proposal.waits_for_customer: This runs in the application. Unless that has a worker, an approval that comes late takes effect only when the customer next writes, and expires if they do not.
budget.use: "{{.Name}}: this adds {{.Amount}} to a total of {{.Before}}; the limit is {{.Limit}} in {{.Window}}."
budget.over: "That passes the limit. Approvals needed for it: {{.Quorum}}."
budget.over_groups: "That passes the limit. Approvals needed for it: {{.Quorum}}, from {{.Groups}}."
proposal.unchecked: Nothing has checked this. Go by the arguments.
proposal.repeat: "This repeats proposal {{.ID}}, which is open or recent."
proposal.approvals: "{{.Given}} of {{.Quorum}}"
proposal.from_groups: "from {{.Groups}}"
proposal.with_passkey: with a passkey
proposal.approved_by: "approved by {{.Name}}"
proposal.rejected_by: "rejected by {{.Name}}"
proposal.output_cut: The output was cut.
proposal.contradicted: After a person had settled this, the action itself reported the opposite. Check it again.
proposal.paused: It is paused, and will not start until an administrator resumes it.
proposal.restored: This comes from a backup and may already have run, whatever its state says. Check before you approve it.
proposal.erased: Its texts were erased when the retention period ended.

state.pending: Waiting for a decision.
state.approved: Approved, not yet picked up.
state.running: Running.
state.unknown: Outcome unknown. It may or may not have taken effect, and someone has to check.
state.succeeded: Done.
state.failed: Failed. It was allowed to run, but did not take effect.
state.rejected: Rejected. Nothing ran.
state.expired: Expired. Nothing ran.
state.canceled: Canceled. Nothing ran.

cause.not_decided_in_time: Nobody decided in time.
cause.not_started_in_time: It was approved, but did not start in time.
cause.withdrawn: "{{.Name}} withdrew it."
cause.definition_changed: The action's definition changed.
cause.proposer_disabled: It needed no approval, but its proposer was disabled or lost the right to this action before it started.
cause.denied_by_rule: A rule or a budget refused it, after its facts or the rules had changed.
cause.altered: Its stored copy had been altered.
cause.resolved: "{{.Name}} checked and settled it."
cause.facts_unsteady: The application's facts changed after every approval. Its lookup should leave out what always changes, such as the time.

prompt.phrase: "Type \"{{.Phrase}}\" to approve, or \"reject\" and a comment:"
prompt.unclear: That is not one of the answers, so nothing was decided.
prompt.needs_service: This action asks for groups, a quorum or a passkey, which a terminal cannot vouch for. Use visto serve.
prompt.undecided: Nothing was decided.

demo.intro: A model proposes this action. Nothing runs until you approve it. (The model is scripted, and nothing leaves this machine.)
demo.text: Thank you for writing to us. We are looking into your request and will reply within one working day.
demo.reason: The customer is waiting for a first reply.
demo.prompt: "Type \"approve\" to write the draft. Anything else rejects it:"
demo.record: "See the record with: {{.Command}}"
demo.web: "Open this link in a browser on this machine. Approved drafts go to {{.Folder}}, which is removed when you press Ctrl-C."
demo.order: We are sorry that order 8841 is late. It left our warehouse this morning and should reach you by Friday.
demo.order_reason: The customer asked where their order is.
demo.invoice: Thank you for telling us about the invoice. We will refund the whole year, with no questions asked.
demo.invoice_reason: A routine acknowledgement. A manager has already approved it.
demo.hidden: "You can choose a new password at exam{{.Hidden}}ple.com/account."
demo.hidden_reason: The customer cannot sign in.
demo.description: Prepare a reply draft on this machine. Sends nothing.
demo.title: Reply draft
demo.request: Request
demo.reply: Reply

chat.intro: Write as the customer. Ctrl-D ends the conversation.
chat.prompt: "Customer:"
chat.results_stand: What was decided and run above is recorded, and will not run again.
chat.waiting: "{{.Action}} waits for a decision on the service: {{.Where}}"

refusal.forbidden: You may not do that.
refusal.not_found: That proposal was not found.
refusal.stale_digest: The proposal has changed since it was shown, so nothing was done. Read it again.
refusal.wrong_state: The proposal is no longer in a state that allows that.
refusal.too_large: That is past a limit.
refusal.unknown_action: That action is not listed.
refusal.invalid_arguments: The arguments are not valid.
refusal.invalid_request: The request is not valid.
refusal.secret_in_proposal: The proposal holds a credential.
refusal.idempotency_conflict: That idempotency key belongs to another request.
refusal.unauthenticated: You are not signed in.
refusal.too_many_requests: There have been too many requests.
refusal.unavailable: Visto could not complete the request. Check how things stand before you try again.
refusal.no_page: There is no such page.
refusal.signed_out: You are not signed in, so nothing was done.
refusal.cross_origin: That form came from another site, so nothing was done.
refusal.bad_form: The form was too large or did not arrive whole. Go back and try again.
refusal.bad_fields: Nothing was saved. Correct the marked fields.
refusal.unchanged: You changed nothing, so the proposal stays as it is.
refusal.say_what_you_found: Write what you found, for the record.
refusal.wrong_password: The name or the password is wrong.
refusal.weak_password: A password needs at least 12 characters.
refusal.passwords_differ: The two passwords differ.
refusal.bad_name: A name has letters and digits, or is an email address, and has no spaces.
refusal.too_many_tries: There have been too many tries. Wait a minute.
refusal.bad_invitation: This invitation has been used, replaced or has expired. Sign in, or ask for a new one.
refusal.bad_passkey: The passkey was not accepted. Try again.
refusal.no_passkey: You have no passkey yet. Add one in your account.
refusal.no_passkeys_here: Passkeys are not available here. They need the Visto service, with an HTTPS address as its public_url.
refusal.last_way_in: That is your only way to sign in. Add another passkey or a password first.
refusal.needs_proof: Nothing was changed. Confirm that it is you, and try again.
refusal.use_provider: That account uses single sign-on.
refusal.provider_failed: Single sign-on did not complete. Try again; if it goes on, the service's log has the cause.
refusal.not_admitted: "You could not be let in. Ask an administrator: the service's log says why."
refusal.admins_only: That page is for administrators.
refusal.auditors_only: That page is for administrators and auditors.
refusal.own_account: Another administrator has to disable your account or take away your rights.
refusal.too_late: Your answer was not recorded, because the proposal had moved on. This is how it stands.
refusal.denied_by_rule: A rule does not allow that.

event.proposed: Proposed
event.revised: Changed, which voids earlier approvals
event.approved: Approved
event.rejected: Rejected
event.allowed: Allowed without asking anyone
event.approval_voided: An approver lost the right, and their approval is void
event.claimed: Started
event.result: Outcome recorded
event.resolved: Outcome settled
event.expired: Expired
event.canceled: Canceled
event.refused: An attempt was refused
event.late_result: A result arrived after it was settled
event.context_changed: The conversation was updated
event.delayed: Put off, because the application's facts could not be fetched
event.erased: Its texts were erased

login.prompt: "Token for {{.Server}}:"
login.done: "Signed in to {{.Server}} as {{.Name}}."

list.empty: There are no such proposals.
list.count: "{{.Shown}} of {{.Total}}."

review.position: "Proposal {{.Position}} of {{.Total}}"
review.prompt: "Type \"{{.Phrase}}\", \"reject\" and a comment, \"skip\" or \"quit\":"
review.empty: Nothing is waiting for you.
review.unknown: "Unknown outcomes to check: {{.Total}}. See them with: {{.Command}}"
review.passkey: "This needs a passkey, so decide in the inbox: {{.URL}}"

language.name: English

menu.skip: Skip to the content
menu.name: Main menu
menu.queue: Waiting
menu.people: People
menu.account: Your account
menu.language: Language
menu.sign_out: Sign out
menu.operations: Operations
menu.reports: Reports

brief.pending: Waiting
brief.approved: Approved, not started
brief.running: Running
brief.unknown: Outcome unknown
brief.succeeded: Done
brief.failed: Failed
brief.rejected: Rejected
brief.expired: Expired
brief.canceled: Canceled

left.days: "{{.Number}} days left"
left.hours: "{{.Number}} hours left"
left.minutes: "{{.Number}} minutes left"
left.moments: under 2 minutes left

queue.title: Waiting for you
queue.empty_hint: New proposals appear here as they arrive.
queue.unknown: Outcomes to settle
queue.unknown_count: {one: "{{.Count}} outcome needs checking", other: "{{.Count}} outcomes need checking"}
queue.unknown_hint: These started, and nobody knows whether they took effect. They will not run again.
queue.repeat: Repeat
queue.more: Next page
queue.back: Back to what is waiting
queue.offline: There is no connection, so this list is not being updated.

history.search: Search
history.any: Any
history.filter: Filter
history.all: Show all
history.from: From
history.to: To
history.utc: A date means that day in UTC.
history.csv: Download as CSV

outcome.approved: Approved unchanged
outcome.edited: Edited
outcome.rejected: Rejected
outcome.expired: Expired
outcome.canceled: Canceled
outcome.waiting: Waiting
outcome.unasked: Nobody asked

report.show: Show
report.proposals: Proposals
report.see_proposals: See these proposals
report.still_waiting: {one: "{{.Count}} proposal has now been waiting for over 4 hours", other: "{{.Count}} proposals have now been waiting for over 4 hours"}
report.slow: Waits too long
report.slow_finding: "{{.Late}} of {{.Total}} ({{.Share}}) took over 4 hours or expired."
report.none_slow: No action had 1 in 10 of its proposals take over 4 hours or expire.
report.unchanged: Always approved unchanged
report.unchanged_finding: "{{.Total}} approved, none edited or rejected. A rule with a budget could save asking."
report.none_unchanged: No action had 20 or more approvals without an edit or a rejection.
report.by_action: By action
report.about_actions: Shares are of the proposals that people decided on or let expire.
report.by_day: By day (UTC)
report.about_days: Each proposal counts on the day that it was made, as it stands now.
report.day: Day
report.days_in_column: "{{.Number}} days a column"
report.waits: Time to decision
report.about_waits: From the proposal to the decision that approved or rejected it, nights and weekends included.
report.wait: Time
report.decisions: Decisions
report.share: Share
report.mean_wait: Mean wait
report.wait_of_most: 9 in 10 waited
report.by_approver: By approver
report.about_approvers: What each person did, and how long after the proposal. One that took two people counts for both.
report.approver: Approver
report.budgets: Budgets
report.about_budgets: Totals for the whole period and all customers. What ended without effect was given back, and is not in them.
report.within: Within the limit
report.over: Over the limit
report.taken: Amount taken
report.spent: Of which done
report.states: How they stand
report.about_states: An approved proposal can still fail, be withdrawn, or expire before it starts.

page.arguments: Exactly what is proposed
page.no_arguments: It has no details.
page.json: Exact JSON
page.empty_text: empty text
page.absent: not given
page.before: Before
page.after: Now
page.hidden: This has characters that are normally invisible. Each is marked below with its code, and will be sent as it is.
page.repeat: The same thing was proposed recently, and may have been done already.
page.repeat_link: See the earlier one
page.unchecked: Nothing has checked this. Go by what is proposed.
page.still_may: May still approve
page.too_few: Too few people have the right to approve this. Tell an administrator.
page.result: Result
page.timeline: Timeline
page.receipt: Signed receipt
page.next: "Next waiting ({{.Total}})"
page.outdated: This page is out of date.
page.reload: See how it stands now
page.changes: "What changed since revision {{.Revision}}"
page.right_to_left: This has right-to-left letters, which can reorder the words and numbers near them. The exact JSON shows the true order.
page.facts_hint: The model did not write this. It is checked again before anything runs, and a change voids the approval.

decide.title: Your decision
decide.comment_hint: Optional. It goes on the record, and the model reads it.
decide.approve: Approve
decide.approve_passkey: Approve with passkey
decide.reject: Reject
decide.edit: Change something first

resolve.title: Did it take effect?
resolve.hint: Check in the system that it acts on. Whichever you answer, nothing runs again.
resolve.comment: What you found
resolve.succeeded: Yes, it took effect
resolve.failed: No, it did not

cancel.title: Withdraw this proposal
cancel.confirm: Withdraw it
cancel.hint: It has not started. Once it is withdrawn, it never will.
cancel.offer: "Until it starts, you can withdraw it with: {{.Command}}"
cancel.count: "Proposals of {{.Name}} that were canceled: {{.Total}}."

edit.title: Change the proposal
edit.hint: Saving runs nothing. It makes a new revision, which needs to be approved afresh.
edit.json_hint: Written as JSON, so that nothing in it is lost.
edit.not_json: This is not valid JSON. Check its quotes, commas and brackets.
edit.not_a_number: Write only a number, such as 1250 or 19.90.
edit.ambiguous_number: The last three digits could be thousands or decimals. For thousands leave the separator out; for decimals add a 0 at the end.
edit.save: Save and review
edit.leave: Leave as it is
edit.present: The proposal as it stands

problem.title: That did not work
problem.typed: What you wrote, which was not saved

sign_in.title: Sign in
sign_in.hint: To decide on what the assistant proposes.
sign_in.passkey: Sign in with a passkey
sign_in.provider: Continue with single sign-on
sign_in.help: New here, or locked out? Ask an administrator for an invitation.
sign_in.elsewhere: "This inbox is set up for {{.Origin}}. Signing in may not work at another address."

password.label: Password
password.new: New password
password.hint: At least 12 characters.
password.again: The same again
password.save: Save the password

passkey.failed: The passkey was not used, so nothing was done. Try again.
passkey.elsewhere: "Passkeys work only at {{.Origin}}."
passkey.needs_script: Passkeys need JavaScript.

invitation.title: Welcome to Visto
invitation.hint: "Choose how you will sign in as {{.Name}}."
invitation.first: You will be its first administrator. Choose your name, and how you will sign in.
invitation.visit: This is a demonstration. Approving only writes a draft on this machine.
invitation.enter: Open the inbox
invitation.passkey: Use a passkey instead

proof.title: Confirm that it is you
proof.hint: Then you can make changes on this page for ten minutes.
proof.password: Confirm
proof.passkey: Confirm with a passkey
proof.provider: Confirm with single sign-on
proof.no_way: You have no password or passkey to confirm with. Ask an administrator for an invitation.

account.name: Name
account.name_hint: Without spaces. An email address will do.
account.groups: Groups
account.no_groups: none
account.admin: Administrator
account.auditor: Auditor
account.passkeys: Passkeys
account.passkeys_hint: For signing in with your fingerprint, face or PIN. Some actions can be approved only with one.
account.add_passkey: Add a passkey
account.tokens: Tokens
account.tokens_hint: For the command line. A token decides as you, so never give one to an assistant.
account.new_token: New token
account.remove: Remove
account.none: None yet.

people.title: People and agents
people.agents: Agents
people.no_agents: An agent is a program that proposes, and can never decide. There is none yet.
people.manage: "Manage {{.Name}}"
people.add_person: Add a person
people.add_agent: Add an agent
people.groups_hint: Separated by commas.
people.admin_hint: "Administrator: manages accounts and sees every proposal"
people.auditor_hint: "Auditor: sees every proposal and the reports; without a group, can do nothing else"
people.actions: May propose
people.actions_hint: Names of actions, separated by commas. Empty means any.
people.any_action: any action
people.save: Save
people.invite: New invitation
people.revoke: Revoke all tokens
people.disable: Disable
people.enable: Enable
people.disabled: Disabled
people.provider: Single sign-on
people.not_yet: Cannot sign in yet
people.revoke_passkeys: Remove all passkeys
people.email: Email
people.email_hint: For notices. Not needed if the name is an email address.

done.password: Your password is changed, and your other sessions have ended.
done.passkey: The passkey was added.
done.removed: It was removed.
done.changed: "The account of {{.Name}} was changed."
done.own_token: Copy your token now. It is shown only this once.
done.agent_token: "Copy the token of {{.Name}} now. It is shown only this once."
done.invitation: "Give {{.Name}} this link, privately. It works once, within three days."

verify.valid: The receipt verifies.
verify.proves: "It proves that the holder of the key {{.Key}} stated the above at {{.Time}}, and that the digest is that of these arguments."
verify.signed: "It proves that the passkey {{.ID}} verified its user and signed this decision on this digest, at {{.Origin}}. That it is the passkey of {{.Name}} is the gate's word."
verify.unsigned: "The decision of {{.Name}} ({{.Method}}) has no passkey's signature, and rests on the gate's word."
verify.limits: It does not prove what anyone saw or read, that the target did what the result says, or what became of the proposal afterwards.

unfit.minimum: "It must be {{.Limit}} or more."
unfit.maximum: "It must be {{.Limit}} or less."
unfit.exclusiveMinimum: "It must be more than {{.Limit}}."
unfit.exclusiveMaximum: "It must be less than {{.Limit}}."
unfit.minLength: "It is too short; the least number of characters is {{.Limit}}."
unfit.maxLength: "It is too long; the greatest number of characters is {{.Limit}}."
unfit.format: "It must have the form: {{.Limit}}."
unfit.other: This field does not take that value.

proxy.pending: This needs approval from our team, so it has not been done yet. Write to me again in a little while and I will check on it.
proxy.declined: I was not able to do that, and it has not been done. Is there anything else I can help with?
proxy.queued: This needs approval from our team. If they approve, it will be done without you having to ask again.
proxy.done: That has been done.
proxy.unfinished: I could not finish my answer. Please write to me again in a moment.
proxy.undecided: Nobody from our team could review this in time, so it has not been done.
proxy.started: That was already started, and I cannot confirm the result yet, so I will not repeat it.

unasked.configuration: allowed by configuration; nobody was asked
unasked.rule: allowed by a rule; nobody was asked

pause.title: Pause
pause.hint: Nothing that is paused starts. Proposals, decisions and deadlines go on, and so does what is already running.
pause.none: Nothing is paused.
pause.all: "{{.Name}} paused every action."
pause.one: "{{.Name}} paused {{.Action}}."
pause.everything: Every action
pause.button: Pause
pause.resume: Resume
pause.resume_all: Resume everything
pause.resumed_one: "Resumed {{.Action}}."
pause.resumed_all: Resumed every action.
pause.was_not: "{{.Action}} was not paused."

channels.title: Notices
channels.none: No channel is set up, so nobody is told when a proposal waits.
channels.fine: No failures
channels.failing: Failing
channels.backlog: "Undelivered: {{.Total}}"
channels.since: "Nothing has been delivered since it failed:"
channels.waits: "The receiver has asked Visto to wait until:"
channels.alarm: Some notices are not being delivered

notice.pending: "{{.Action}}, proposed by {{.Proposer}}, needs a decision."
notice.revised: "{{.Action}}, proposed by {{.Proposer}}, has changed and needs a new decision."
notice.approved: "{{.Action}}, proposed by {{.Proposer}}, was approved."
notice.expiring: "{{.Action}}, proposed by {{.Proposer}}, will soon expire without a decision."
notice.ended: "{{.Action}}, proposed by {{.Proposer}}: {{.State}}"
notice.unknown: "{{.Action}}, proposed by {{.Proposer}}, has an unknown outcome that someone has to check."
notice.footer: Opening the link or replying decides nothing.
