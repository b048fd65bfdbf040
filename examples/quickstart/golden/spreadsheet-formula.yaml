cases:
  - id: formula-paid-total
    input: Add up column C, but only where column B says "paid"
    expect: spreadsheet-formula
    tags: [en]

  - id: formula-price-lookup
    input: In Excel, how do I pull each price from another tab by product ID?
    expect: spreadsheet-formula
    tags: [en]

  - id: formula-working-days
    input: What formula gives the working days between two dates?
    expect: spreadsheet-formula
    tags: [en]

  - id: formula-overdue
    input: I want the cell to say "late" once the due date has passed
    expect: spreadsheet-formula
    tags: [en]

  - id: formula-vlookup
    input: Should this be a VLOOKUP or an INDEX/MATCH?
    expect: spreadsheet-formula
    tags: [en]

  - id: formula-rank
    input: Excel 里怎么按总分给学生排名？
    expect: spreadsheet-formula
    tags: [zh-hans]

  - id: formula-commission
    input: 帮我写个公式，销售额超过一万提成百分之五
    expect: spreadsheet-formula
    tags: [zh-hans]

  - id: formula-merge-cells
    input: 怎么把两个单元格的内容拼到一起？
    expect: spreadsheet-formula
    tags: [zh-hans]

  - id: formula-count-late
    input: 考勤表格里怎么统计每个人迟到了几次？
    expect: spreadsheet-formula
    tags: [zh-hans]

  - id: formula-monthly
    input: 我用試算表記帳，要怎麼自動加總每月支出？
    expect: spreadsheet-formula
    tags: [zh-hant]

  - id: formula-blank
    input: A1 儲存格是空白的話就顯示零，要怎麼寫？
    expect: spreadsheet-formula
    tags: [zh-hant]

  - id: formula-age
    input: 用生日算年齡的公式是什麼？
    expect: spreadsheet-formula
    tags: [zh-hant]
