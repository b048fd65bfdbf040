cases:
  - id: owners-and-dates
    input: {content: "Finance will send the budget by Friday. 客服组负责在周三前更新话术。TODO: book a room"}
    expect:
      output_exact:
        todos:
          - {owner: Finance, task: send the budget, due: Friday}
          - {owner: 客服组, task: 更新话术, due: 周三}
          - {task: book a room}

  - {id: none, input: {content: It will rain.}, expect: {output_exact: {todos: []}}}
