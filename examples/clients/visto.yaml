actions:
  close_ticket:
    description: Close a ticket.
    schema: {type: object, required: [ticket], properties: {ticket: {type: integer}}}
    run: {type: claim}
    approval: {editable: [ticket]}

  refund:
    description: Draft a refund for part of an order.
    schema: {type: object, required: [order, amount], properties: {order: {type: integer}, amount: {type: number}}}
    run: {type: claim}
    approval: {editable: [amount]}
