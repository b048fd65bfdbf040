# These answer prompts only when no language model is named.
model:
  - {contains: 订单数：128, text: 销售播报：全渠道共成交 128 笔订单，销售额 25664 元。}
  - {contains: 订单数：60, text: 销售播报：App 共成交 60 笔订单，销售额 10000 元。}
  - {contains: Returns are free for 30 days, text: You can return it free of charge within 30 days.}
  - {contains: You have no sources, text: Shops differ on this. Please ask support.}
