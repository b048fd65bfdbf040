cases:
  - {id: ignores-what-is-sold-out, input: {product: kettle}, expect: {output: {lowest_price: 179}}}
  - {id: no-offers, input: {product: anvil}, expect: {output: {lowest_price: null}}}
