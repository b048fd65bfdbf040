cases:
  - id: markup-and-fillers
    input: {content: "<p>[09:30] Um, tea &amp; cake</p><p>嗯，四点开始</p>"}
    expect:
      output_exact: {clean_text: "tea & cake\n四点开始"}
