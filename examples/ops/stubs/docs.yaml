routes:
  - skill: doc_archiver
    idempotency_key: honoured
    replies: [{status: 201, json: {id: doc-1}}]

  - skill: search_knowledge
    replies:
      - when: query.query.contains('return')
        json:
          hits:
            - {url: "https://help.example.com/refunds", score: 0.8, text: A refund reaches your card within five working days.}
            - {url: "https://help.example.com/returns", score: 0.95, text: Returns are free for 30 days.}
            - {url: "https://help.example.com/returns#label", score: 0.9, text: Print the label from your order page.}
            - {url: "https://help.example.com/faq", score: 0.85, text: All returns are free for 30 days.}
            - {url: "https://help.example.com/exchanges", score: 0.6, text: An exchange ships once the first parcel is scanned.}
            - url: https://help.example.com/warranty
              score: 0.5
              text: >-
                Electrical goods have a warranty of two years, which covers faults in materials and making. It does not
                cover limescale, drops, or use with the wrong voltage. Keep the receipt, since a claim needs the date of sale.
            - {url: "https://help.example.com/packing", score: 0.4, text: Empty and dry a kettle before you pack it.}
            - {url: "https://help.example.com/stores", score: 0.1, text: Stores open at nine.}
      - json: {hits: []}
