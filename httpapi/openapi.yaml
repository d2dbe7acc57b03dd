openapi: 3.0.3
info:
  title: Visto
  version: "1"
  description: >-
    A human-approval gate for actions that a language model proposes. An agent sees its own proposals,
    a person also those that they may decide, and an administrator or an auditor all. Unknown fields and parameters
    in a request are refused; replies may gain fields. An optional field that is null counts as left out.
    Each maxLength is counted in bytes of UTF-8, and a longer text gets 413.
security: [{token: []}]

paths:
  /healthz:
    get:
      operationId: health
      summary: Whether the process is up
      security: []
      responses: {"200": {$ref: "#/components/responses/Status"}}
  /readyz:
    get:
      operationId: readiness
      summary: Whether it can read and write its database, and holds the configuration in force
      security: []
      responses: {"200": {$ref: "#/components/responses/Status"}, default: {$ref: "#/components/responses/Problem"}}
  /openapi.json:
    get:
      operationId: description
      summary: This document
      security: []
      responses:
        "200": {description: This document., content: {application/json: {schema: {type: object, additionalProperties: true}}}}
  /v1/keys:
    get:
      operationId: keys
      summary: The public signing keys
      security: []
      responses:
        "200":
          description: Keys in the form that --key takes.
          content:
            application/json:
              schema: {type: object, required: [keys], properties: {keys: {$ref: "#/components/schemas/Names"}}}
  /v1/me:
    get:
      operationId: me
      summary: Who the caller is
      responses:
        "200": {description: The caller., content: {application/json: {schema: {$ref: "#/components/schemas/Principal"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/actions:
    get:
      operationId: listActions
      summary: What the caller may propose
      responses:
        "200":
          description: The actions.
          content:
            application/json:
              schema: {type: object, required: [items], properties: {items: {type: array, items: {$ref: "#/components/schemas/Action"}}}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/proposals:
    post:
      operationId: propose
      summary: Propose an action
      parameters:
        - {name: Idempotency-Key, in: header, description: A retry with the same key gives the same proposal., schema: {type: string, minLength: 1, maxLength: 255, pattern: &label '^[^\x00-\x1f\x7f-\x9f]*$'}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [action, arguments]
              properties:
                action: {type: string, example: refund, description: One of those that /v1/actions lists.}
                arguments: {$ref: "#/components/schemas/Arguments"}
                scope: {type: string, nullable: true, maxLength: 255, pattern: *label, description: "The customer, ticket or conversation. Repeats are recognised only within it."}
                reason: {type: string, nullable: true, maxLength: 4096, description: Shown to the approver as the model's claim.}
                context: {$ref: "#/components/schemas/Context"}
                batch: {type: string, nullable: true, maxLength: 255, pattern: *label, description: "A label for requests that belong together, such as the calls of one reply."}
      responses:
        "201": {description: A new proposal., content: {application/json: {schema: {$ref: "#/components/schemas/Proposal"}}}}
        "200": {description: "An existing one, by the key or the repeat rules.", content: {application/json: {schema: {$ref: "#/components/schemas/Proposal"}}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listProposals
      summary: List proposals, oldest first
      parameters:
        - {name: state, in: query, allowEmptyValue: true, schema: {$ref: "#/components/schemas/State"}}
        - {name: action, in: query, schema: {type: string, maxLength: 255, pattern: *label}}
        - {name: scope, in: query, schema: {type: string, minLength: 1, maxLength: 255, pattern: *label}}
        - {name: batch, in: query, schema: {type: string, minLength: 1, maxLength: 255, pattern: *label}}
        - {name: proposer, in: query, description: The name of an agent or a person., schema: {type: string, minLength: 1, maxLength: 255, pattern: *label}}
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - {name: search, in: query, description: "Words in the action, its titles, the proposer, scope, reason, arguments or approvers' names, or a whole id.", schema: {type: string, maxLength: 255, pattern: *label}}
        - {name: for_me, in: query, allowEmptyValue: true, description: Only those on which the caller could act as an approver., schema: {type: boolean}}
        - {name: newest_first, in: query, allowEmptyValue: true, schema: {type: boolean}}
        - {name: limit, in: query, allowEmptyValue: true, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}
        - {name: cursor, in: query, description: The next_cursor of the page before., schema: {type: string}}
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Proposal"}}
                  total: {type: integer, description: "On all pages. With from or to, it is as the first page found it."}
                  next_cursor: {type: string, description: Absent on the last page only. A page of large proposals ends before the limit.}
        default: {$ref: "#/components/responses/Problem"}
  /v1/proposals/{id}:
    parameters: &id [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getProposal
      summary: Read a proposal, or wait for it
      parameters:
        - name: wait
          in: query
          description: Hold the reply for up to this long, at most 60s, until the proposal has ended, is unknown or is ready to claim.
          schema: {type: string, example: 30s}
      responses: &proposal {"200": {$ref: "#/components/responses/Proposal"}, default: {$ref: "#/components/responses/Problem"}}
  /v1/proposals/{id}/events:
    parameters: *id
    get:
      operationId: listEvents
      summary: A proposal's history
      responses:
        "200":
          description: Its log records, oldest first.
          content:
            application/json:
              schema: {type: object, required: [items], properties: {items: {type: array, items: {$ref: "#/components/schemas/Event"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/proposals/{id}/receipt:
    parameters: *id
    get:
      operationId: getReceipt
      summary: A signed statement of the proposal as it stands
      responses:
        "200":
          description: Save it as it is, for `visto verify`.
          content:
            application/json:
              schema:
                type: object
                required: [receipt, signature]
                properties:
                  receipt:
                    type: object
                    required: [format, issued_at, key, proposal, definition, salt]
                    properties:
                      format: {type: string, enum: [visto-receipt-v1]}
                      issued_at: {$ref: "#/components/schemas/Time"}
                      key: {type: string}
                      proposal: {$ref: "#/components/schemas/Proposal"}
                      definition: {$ref: "#/components/schemas/Digest"}
                      salt: {type: string}
                  signature: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /v1/proposals/{id}/revisions:
    parameters: *id
    post:
      operationId: revise
      summary: Replace the arguments, which voids every approval (proposer, approver)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [digest, arguments]
              properties: {digest: {$ref: "#/components/schemas/Digest"}, arguments: {$ref: "#/components/schemas/Arguments"}}
      responses: *proposal
  /v1/proposals/{id}/context:
    parameters: *id
    post:
      operationId: setContext
      summary: Replace the context of an open proposal, with no new revision (proposer)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [context]
              not: {properties: {context: {nullable: true, enum: [null]}}}
              properties: {context: {$ref: "#/components/schemas/Context"}}
      responses: *proposal
  /v1/proposals/{id}/decisions:
    parameters: *id
    post:
      operationId: decide
      summary: Approve or reject the revision that was shown (approver)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [decision, digest]
              properties:
                decision: {type: string, enum: [approve, reject]}
                digest: {$ref: "#/components/schemas/Digest"}
                comment: {type: string, nullable: true, maxLength: 4096}
      responses: *proposal
  /v1/proposals/{id}/cancel:
    parameters: *id
    post:
      operationId: cancel
      summary: Withdraw a proposal that has not started (proposer, administrator; once it is approved, also an approver)
      requestBody:
        content:
          application/json:
            schema: {type: object, additionalProperties: false, properties: {comment: {type: string, nullable: true, maxLength: 4096}}}
      responses: *proposal
  /v1/proposals/{id}/claim:
    parameters: *id
    post:
      operationId: claim
      summary: Take the one permission to run an approved claim action (proposer)
      responses:
        "200":
          description: Only this reply permits the application to act, and on these arguments.
          content:
            application/json:
              schema:
                type: object
                required: [claim_token, action, arguments, digest]
                properties:
                  claim_token: {type: string}
                  action: {type: string}
                  arguments: {$ref: "#/components/schemas/Arguments"}
                  digest: {$ref: "#/components/schemas/Digest"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/proposals/{id}/result:
    parameters: *id
    post:
      operationId: report
      summary: Report what a claimed action did; safe to repeat (proposer)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [claim_token, state]
              properties:
                claim_token: {type: string}
                state: {$ref: "#/components/schemas/Finding"}
                output: {$ref: "#/components/schemas/Any"}
      responses: *proposal
  /v1/proposals/{id}/resolution:
    parameters: *id
    post:
      operationId: resolve
      summary: Settle an unknown outcome (approver)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [state, comment]
              not: {properties: {state: {enum: [unknown]}}}
              properties: {state: {$ref: "#/components/schemas/Finding"}, comment: {type: string, minLength: 1, maxLength: 4096}}
      responses: *proposal

  /v1/events:
    get:
      operationId: feed
      summary: Notices of the proposals that the caller may see, in the log's order
      parameters:
        - name: after
          in: query
          description: The next of the reply before. 0 starts at the beginning, and none at the present. One past the end of the log is refused.
          schema: {type: integer, minimum: 0}
        - name: wait
          in: query
          description: If there is no notice yet, hold the reply for up to this long, at most 60s.
          schema: {type: string, example: 30s}
        - {name: limit, in: query, allowEmptyValue: true, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}
      responses:
        "200":
          description: The next notices, which may be none.
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Notice"}}
                  next: {type: integer, description: What to pass as after.}
        default: {$ref: "#/components/responses/Problem"}
  /v1/report:
    get:
      operationId: summarize
      summary: Report on the proposals that were made in a period, as they now stand (administrator, auditor)
      parameters:
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - {name: action, in: query, schema: {type: string, maxLength: 255, pattern: *label}}
      responses:
        "200": {description: The report., content: {application/json: {schema: {$ref: "#/components/schemas/Summary"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/cancel:
    post:
      operationId: cancelAll
      summary: Cancel all of a proposer's proposals that have not started; safe to repeat (administrator)
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [proposer]
              properties:
                proposer: {type: string, minLength: 1, maxLength: 255, pattern: *label}
                action: {type: string, nullable: true, minLength: 1, maxLength: 255, pattern: *label}
                scope: {type: string, nullable: true, minLength: 1, maxLength: 255, pattern: *label}
                comment: {type: string, nullable: true, maxLength: 4096}
      responses:
        "200":
          description: How many were canceled.
          content:
            application/json:
              schema: {type: object, required: [canceled], properties: {canceled: {type: integer}}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/pause:
    get:
      operationId: listPauses
      summary: The pauses in force
      responses: &pauses
        "200":
          description: The pauses in force.
          content:
            application/json:
              schema: {type: object, required: [items], properties: {items: {type: array, items: {$ref: "#/components/schemas/Pause"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: pause
      summary: Keep one action, or all, from starting (administrator)
      requestBody: &action
        content:
          application/json:
            schema: {type: object, additionalProperties: false, properties: {action: {type: string, nullable: true, description: Every action if it is left out or empty.}}}
      responses: *pauses
  /v1/resume:
    post:
      operationId: resume
      summary: Lift one action's pause, or every pause (administrator)
      requestBody: *action
      responses: *pauses
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    From: {name: from, in: query, description: "Made at this RFC 3339 time or later, or on this date in UTC or later. It must not be before 1970, nor after to.", schema: {type: string, anyOf: [{format: date}, {format: date-time}], example: "2026-03-01"}}
    To: {name: to, in: query, description: "Made before this RFC 3339 time, or on this date in UTC or earlier.", schema: {type: string, anyOf: [{format: date}, {format: date-time}], example: "2026-03-31"}}
  responses:
    Status:
      description: It is.
      content: {application/json: {schema: {type: object, required: [status], properties: {status: {type: string}}}}}
    Proposal:
      description: The proposal as it now stands.
      content: {application/json: {schema: {$ref: "#/components/schemas/Proposal"}}}
    Problem:
      description: An RFC 9457 problem.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
  schemas:
    Any: {nullable: true, description: Any JSON value.}
    Arguments: {type: object, additionalProperties: true, description: At most 256 KiB. Numbers keep their digits.}
    Digest: {type: string, pattern: "^sha256:[0-9a-f]{64}$"}
    Finding: {type: string, enum: [succeeded, failed, unknown], description: Say failed only if it certainly had no effect. Only a report may say unknown.}
    Names: {type: array, items: {type: string}}
    State: {type: string, enum: [pending, approved, running, unknown, succeeded, failed, rejected, expired, canceled]}
    Time: {type: string, format: date-time}
    Context:
      type: object
      nullable: true
      additionalProperties: false
      description: What the approver reads to judge. It is unchecked and outside the digest. At most 64 KiB.
      properties:
        messages:
          type: array
          nullable: true
          items:
            type: object
            additionalProperties: false
            required: [role]
            properties:
              role: {type: string, enum: [user, assistant, tool]}
              text: {type: string, nullable: true, description: Empty if the request leaves it out.}
        links:
          type: array
          nullable: true
          items:
            type: object
            additionalProperties: false
            required: [url]
            properties:
              title: {type: string, nullable: true}
              url: {type: string, pattern: "^[Hh][Tt][Tt][Pp][Ss]?://[^/?#@]+([/?#]|$)", description: An https or http address with no user name or password.}
    Notice:
      type: object
      description: The same as the body of a webhook.
      required: [type, timestamp, data]
      properties:
        type:
          type: string
          enum: [proposal.pending, proposal.revised, proposal.escalated, proposal.approved, proposal.ended, proposal.unknown]
        timestamp: {$ref: "#/components/schemas/Time"}
        data:
          type: object
          description: The proposal as it stood after the change.
          required: [id, action, state, revision, digest, proposer, scope, url, seq]
          properties:
            id: {type: string}
            action: {type: string}
            state: {$ref: "#/components/schemas/State"}
            revision: {type: integer}
            digest: {$ref: "#/components/schemas/Digest"}
            proposer: {type: string}
            scope: {type: string}
            url: {type: string}
            seq: {type: integer, description: The change's place in the log.}
    Pause:
      type: object
      required: [by, at]
      properties: {action: {type: string, description: Absent for all.}, by: {type: string}, at: {$ref: "#/components/schemas/Time"}}
    Counts: {type: object, additionalProperties: {type: integer}}
    Tally:
      type: object
      required: [name, proposals, outcomes, waits, mean_wait_seconds]
      properties:
        name: {type: string, description: "The date in UTC, the action or the approver."}
        proposals: {type: integer}
        states: {$ref: "#/components/schemas/Counts"}
        outcomes: {$ref: "#/components/schemas/Counts"}
        waits: {$ref: "#/components/schemas/Counts"}
        mean_wait_seconds: {type: number}
    Summary:
      type: object
      description: >-
        states has a count for each state. outcomes counts each proposal as approved, edited, rejected, expired,
        canceled, waiting or unasked. waits counts each decision under the first of 1m, 5m, 15m, 1h, 4h, 24h and 72h
        within which it followed the proposal, or else under longer.
      required: [proposals, states, outcomes, waits, mean_wait_seconds, days, actions, approvers, budgets]
      properties:
        proposals: {type: integer}
        states: {$ref: "#/components/schemas/Counts"}
        outcomes: {$ref: "#/components/schemas/Counts"}
        waits: {$ref: "#/components/schemas/Counts"}
        mean_wait_seconds: {type: number}
        days: {type: array, items: {$ref: "#/components/schemas/Tally"}}
        actions: {type: array, items: {$ref: "#/components/schemas/Tally"}}
        approvers: {type: array, items: {$ref: "#/components/schemas/Tally"}}
        budgets:
          type: array
          items:
            type: object
            required: [name, proposals, over, amount, succeeded]
            properties:
              name: {type: string}
              proposals: {type: integer}
              over: {type: integer, description: How many passed the limit.}
              amount: {type: string, description: "What they have not given back, as an exact decimal."}
              succeeded: {type: string, description: The part of it that is known to have taken effect.}
    Principal:
      type: object
      required: [kind, name]
      properties:
        kind: {type: string, enum: [person, agent]}
        name: {type: string}
        method: &method
          type: string
          description: >-
            How they were authenticated, such as token, password, passkey or oidc. A button in a chat app gives
            telegram or slack. An application that embeds the gate names its own.
        groups: {$ref: "#/components/schemas/Names"}
        admin: {type: boolean}
        auditor: {type: boolean}
        actions: {$ref: "#/components/schemas/Names"}
    Action:
      type: object
      required: [name, description, schema, claimable]
      properties:
        name: {type: string}
        description: {type: string}
        schema: {type: object, additionalProperties: true, description: The JSON Schema of its arguments.}
        claimable: {type: boolean, description: The proposer runs it.}
    Proposal:
      type: object
      required: [id, action, arguments, revision, digest, state, proposer, scope, reason, created_at, expires_at, quorum, decisions, message]
      properties:
        id: {type: string}
        action: {type: string}
        description: {type: string}
        target: {type: string}
        arguments: {$ref: "#/components/schemas/Arguments"}
        defaulted: {type: array, items: {type: string}, description: The arguments that were left out and have the default of the schema.}
        previous_arguments: {$ref: "#/components/schemas/Arguments"}
        facts: {$ref: "#/components/schemas/Any"}
        previous_facts: {$ref: "#/components/schemas/Any"}
        rule: {type: string, description: The condition of the rule that applied.}
        budgets: {type: array, items: {$ref: "#/components/schemas/BudgetUse"}}
        restored: {type: boolean, description: It comes from a backup and may already have run.}
        erased: {type: boolean, description: Retention has removed its texts.}
        paused: {type: boolean, description: It is approved and may not start.}
        revision: {type: integer}
        digest: {$ref: "#/components/schemas/Digest"}
        state: {$ref: "#/components/schemas/State"}
        proposer: {type: string}
        scope: {type: string}
        reason: {type: string}
        context: {$ref: "#/components/schemas/Context"}
        batch: {type: string}
        proxied: {type: boolean, description: It came through the chat proxy.}
        repeat_of: {type: string, description: An identical proposal that was open or recent.}
        authorized_by: {type: string, enum: [person, configuration, rule]}
        created_at: {$ref: "#/components/schemas/Time"}
        expires_at: {allOf: [{$ref: "#/components/schemas/Time"}], type: string, description: "The deadline to decide or, once approved, to start. It stays as it was after that."}
        groups: {$ref: "#/components/schemas/Names"}
        quorum: {type: integer, description: Zero if nobody is asked.}
        passkey: {type: boolean}
        chat: {type: boolean, description: It may be decided with a button in Telegram or Slack.}
        escalated: {type: boolean, description: It has waited so long that groups now includes those it is escalated to.}
        editable: {$ref: "#/components/schemas/Names"}
        claimable: {type: boolean, description: "The proposer runs this action. It may claim once the state is approved, unless paused."}
        decisions: {type: array, description: Those that count for this revision., items: {$ref: "#/components/schemas/Decision"}}
        result:
          type: object
          properties: {output: {$ref: "#/components/schemas/Any"}, truncated: {type: boolean}, error: {type: string}}
        ending:
          type: object
          required: [cause]
          properties:
            cause: {type: string, enum: [not_decided_in_time, not_started_in_time, withdrawn, definition_changed, altered, facts_unsteady, proposer_disabled, denied_by_rule, resolved]}
            by: {type: string}
            comment: {type: string}
            late_result: {type: string, description: The state that the run reported after a person had settled it.}
        message: {type: string, description: What to hand to the model as the tool result.}
        url: {type: string}
    BudgetUse:
      type: object
      description: What the revision took from a budget. The numbers are exact decimals, as strings.
      required: [name, amount, before, limit, within_seconds]
      properties:
        name: {type: string}
        amount: {type: string}
        before: {type: string, description: What other proposals had taken within the window.}
        limit: {type: string}
        within_seconds: {type: integer}
        over: {type: boolean, description: It passes the limit. Quorum people of groups then have to be among those who approve.}
        groups: {$ref: "#/components/schemas/Names"}
        quorum: {type: integer}
    Decision:
      type: object
      required: [by, decision, revision, digest, method, comment, at]
      properties:
        by: {type: string}
        decision: {type: string, enum: [approve, reject]}
        revision: {type: integer}
        digest: {$ref: "#/components/schemas/Digest"}
        method: *method
        comment: {type: string}
        at: {$ref: "#/components/schemas/Time"}
        assertion:
          type: object
          description: What a passkey signed. The bytes are in base64.
          required: [nonce, credential_id, public_key, authenticator_data, client_data, signature]
          properties:
            nonce: {type: string}
            credential_id: {type: string}
            public_key: {type: string}
            authenticator_data: {type: string}
            client_data: {type: string}
            signature: {type: string}
    Event:
      type: object
      required: [seq, at, event, details]
      properties:
        seq: {type: integer}
        at: {$ref: "#/components/schemas/Time"}
        event: {type: string}
        actor: {type: string}
        method: *method
        revision: {type: integer}
        digest: {$ref: "#/components/schemas/Digest"}
        state: {$ref: "#/components/schemas/State"}
        details: {type: object, additionalProperties: true}
    Problem:
      type: object
      required: [type, title, status, code, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        code:
          type: string
          enum: [invalid_request, unauthenticated, forbidden, not_found, stale_digest, wrong_state, idempotency_conflict,
                 too_large, unknown_action, invalid_arguments, secret_in_proposal, denied_by_rule, too_many_requests, unavailable]
        detail: {type: string, description: What to do.}
        state: {$ref: "#/components/schemas/State"}
