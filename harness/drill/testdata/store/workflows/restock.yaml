name: restock
steps:
  - {id: stock, skill: get_stock, inputs: {item: "${input.item}"}}
  - {id: order, skill: place_order, inputs: {count: "${stock.output.data.count}"}}
