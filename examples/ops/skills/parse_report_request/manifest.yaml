name: parse_report_request
version: 1.0.0
description: Extracts the date range and channel that a phrase refers to. It looks nothing up.
examples: [Which dates does this phrase mean?, 把这句话解析成起止日期]
input_schema:
  type: object
  required: [text, today]
  properties:
    text: {type: string}
    today: {type: string, format: date, examples: ["2026-03-01"]}
output_schema:
  type: object
  required: [start_date, end_date, channel]
  properties:
    start_date: {type: string, format: date}
    end_date: {type: string, format: date}
    channel: {type: string, enum: [all, app, web, mini_program]}
validation_rules:
  business:
    - input.text.matches(r'(?i)\d{4}-\d\d-\d\d|today|yesterday|last 7 days|今天|昨天|近7天')
    - output.start_date <= output.end_date
executor:
  transform:
    start_date: >-
      ${regex.extract(input.text, r'\d{4}-\d\d-\d\d').orValue(
        string(timestamp(input.today + 'T00:00:00Z') - duration(
          input.text.matches('(?i)last 7 days|近7天') ? '168h' :
          input.text.matches('(?i)yesterday|昨天') ? '24h' : '0h')).substring(0, 10))}
    end_date: >-
      ${regex.extract(input.text, r'.*(\d{4}-\d\d-\d\d)').orValue(
        string(timestamp(input.today + 'T00:00:00Z') - duration(
          input.text.matches('(?i)last 7 days|近7天|yesterday|昨天') ? '24h' : '0h')).substring(0, 10))}
    channel: >-
      ${input.text.matches('(?i)mini.program|小程序') ? 'mini_program' :
        input.text.matches(r'(?i)\bapp\b') ? 'app' :
        input.text.matches(r'(?i)\bweb(site)?\b|网站') ? 'web' : 'all'}
