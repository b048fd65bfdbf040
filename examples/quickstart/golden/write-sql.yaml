cases:
  - id: sql-top-customers
    input: I need a query for our ten biggest customers by revenue
    expect: write-sql
    tags: [en]

  - id: sql-never-ordered
    input: How do I join users to orders and keep the ones who never bought anything?
    expect: write-sql
    tags: [en]

  - id: sql-signups
    input: monthly signups for last year, we're on Postgres
    expect: write-sql
    tags: [en]

  - id: sql-duplicates
    input: Find duplicate phone numbers in the contacts table
    expect: write-sql
    tags: [en]

  - id: sql-running-total
    input: What's the SQL for a running total per account?
    expect: write-sql
    tags: [en]

  - id: sql-last-month
    input: 写条 SQL，统计上个月每天的订单量
    expect: write-sql
    tags: [zh-hans]

  - id: sql-inactive
    input: 从数据库里找出三十天没登录的用户
    expect: write-sql
    tags: [zh-hans]

  - id: sql-top-three
    input: MySQL 里怎么取每个部门工资最高的三个人？
    expect: write-sql
    tags: [zh-hans]

  - id: sql-two-tables
    input: 用户表和订单表怎么关联查询？
    expect: write-sql
    tags: [zh-hans]

  - id: sql-stock
    input: 我要從資料庫撈出庫存低於十件的商品
    expect: write-sql
    tags: [zh-hant]

  - id: sql-members
    input: 怎麼查詢會員資料表裡重複的手機號碼？
    expect: write-sql
    tags: [zh-hant]

  - id: sql-average
    input: 用 SQL 算每間門市的平均客單價
    expect: write-sql
    tags: [zh-hant]
