skills:
  - {name: invoices, version: 1.0.0, description: Sends copies of bills and receipts.}
  - {name: refunds, version: 1.2.0, description: Returns money for faulty goods.}
  - {name: shipping, version: 2.0.0, description: Tracks parcels on their way.}
