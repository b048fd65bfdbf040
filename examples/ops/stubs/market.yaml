routes:
  - skill: get_competitor_prices
    replies:
      - match: {product: kettle}
        json:
          offers:
            - {price: 199, in_stock: true}
            - {price: 149, in_stock: false}
            - {price: 179, in_stock: true}
      - json: {offers: []}
