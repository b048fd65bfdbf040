# Skills, workflows, stubs and golden cases are found in the folders of those names.
release: {model: builtin} # needs no key; a real project names its language model
lint:
  skills:
    doc_archiver: {disable: unsafe-retry} # the archive honours Idempotency-Key
    # Workflows fill in their parameters, not a model.
    assemble_report: {disable: many-required}
    format_sales_text: {disable: many-required}
    write_sales_text: {disable: many-required}
default_environment: local
environments:
  local:
    SHOP_URL: http://127.0.0.1:8080
    MARKET_URL: http://127.0.0.1:8081
    BOT_URL: http://127.0.0.1:8082
    DOCS_URL: http://127.0.0.1:8083
    CODE_URL: http://127.0.0.1:8084
    MAIL_URL: http://127.0.0.1:8085
  production:
    SHOP_URL: https://shop.example.com
    MARKET_URL: https://market.example.com
    BOT_URL: https://bot.example.com
    DOCS_URL: https://docs.example.com
    CODE_URL: https://code.example.com
    MAIL_URL: https://mail.example.com
