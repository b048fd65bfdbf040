cases:
  - {id: broken, input: I want a refund for a broken lamp, expect: refund, critical: true}
  - {id: small, input: Too small. Please refund it, expect: refund}
  - {id: late, input: Can you track my late order?, expect: track}
  - {id: number, input: Please track parcel 1182, expect: track}
  - {id: indirect, input: Where is my lamp?, expect: track}
  - {id: weather, input: Will it rain?, expect: no_skill}
