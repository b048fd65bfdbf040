# Skills, workflows, stubs and golden cases are found in the folders of those names.
default_environment: local
environments:
  local:
    SHOP_URL: http://127.0.0.1:8080
    MARKET_URL: http://127.0.0.1:8081
    BOT_URL: http://127.0.0.1:8082
  production:
    SHOP_URL: https://shop.example.com
    MARKET_URL: https://market.example.com
    BOT_URL: https://bot.example.com
