cases:
  - id: the-better-copy-stays
    input:
      hits:
        - {url: "https://help.example.com/faq", text: "Returns are FREE for 30 days!", score: 0.4}
        - {url: "https://help.example.com/returns", text: Returns are free for 30 days., score: 0.9}
    expect:
      output: {passages: [{url: "https://help.example.com/returns"}]}
