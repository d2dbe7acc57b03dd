"""OpenAI's own Python client, through the chat proxy."""

from harness import call

CONFIG = """
hold: 1ms
actions:
  refund:
    schema: {type: object, properties: {order: {type: integer}}}
    run: {type: claim}
"""


def test_a_call_that_waits_is_not_handed_over(serve, model):
    from openai import OpenAI

    service = serve(CONFIG)
    model.play(call("refund", '{"order": 7}'))
    client = OpenAI(base_url=service.url + "/v1", api_key=service.token, max_retries=0)
    reply = client.chat.completions.create(
        model="stand-in",
        messages=[{"role": "user", "content": "Please refund order 7."}],
        tools=[{"type": "function", "function": {"name": "refund"}}],
        user="customer-17",
    )
    assert not reply.choices[0].message.tool_calls
    assert service.pending()["arguments"] == {"order": 7}
