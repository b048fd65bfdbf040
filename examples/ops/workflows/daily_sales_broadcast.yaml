name: daily_sales_broadcast
version: 1.0.0
description: Broadcasts the daily sales to the sales team, from looking them up to posting the announcement.
examples: [Announce yesterday's sales to the team, 播报昨天的销售情况]
triggers: {keywords: [销售播报]}
validation_rules:
  business: ["output.anomaly == 'none'"] # fails the task, once the alert is out

steps:
  - id: parse
    skill: parse_report_request
    inputs: {text: "${user_input}", today: "${task.today}"}
    on_failure: escalate # ask the user

  - id: fetch
    skill: get_order_summary
    version: ^1.2
    inputs: "${parse.output.data}"

  - id: check
    skill: check_sales_anomaly
    inputs:
      order_count: "${fetch.output.data.order_count}"
      total_amount: "${fetch.output.data.total_amount}"

  - id: outcome
    branches:
      - when: check.output.data.anomaly != 'none'
        steps:
          - id: alert
            skill: push_group_message
            inputs:
              group: on_call
              text: "${parse.output.data.start_date} 销售数据异常（${check.output.data.anomaly}），播报已停止。"
      - steps:
          - id: write
            skill: write_sales_text
            inputs:
              start_date: "${parse.output.data.start_date}"
              end_date: "${parse.output.data.end_date}"
              channel: "${parse.output.data.channel}"
              order_count: "${fetch.output.data.order_count}"
              total_amount: "${fetch.output.data.total_amount}"
            on_failure: {fallback: format_sales_text}

          - id: push
            skill: push_group_message
            inputs: {group: sales, text: "${write.output.data.text}"}
            on_failure: escalate # a second try could post twice

output:
  anomaly: "${check.output.data.anomaly}"
  order_count: "${fetch.output.data.order_count}"
  text: "${write.output.data.text}"
  message_id: "${push.output.data.message_id}"
