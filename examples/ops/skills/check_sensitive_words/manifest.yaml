name: check_sensitive_words
version: 1.0.0
description: Lists the banned words and the doubtful words that occur in a text. It decides nothing.
examples: [Which banned words occur here?, 列出这段文字里的敏感词]
input_schema:
  type: object
  required: [text]
  properties:
    text: {type: string, minLength: 1}
    banned: {type: array, items: {type: string}, default: [counterfeit, fake invoice, 假发票, 赌博]}
    doubtful: {type: array, items: {type: string}, default: [guaranteed, miracle, 稳赚, 包治]}
output_schema:
  type: object
  required: [banned, doubtful]
  properties:
    banned: {type: array, items: {type: string}}
    doubtful: {type: array, items: {type: string}}
executor:
  transform:
    banned: "${input.banned.filter(word, input.text.lowerAscii().contains(word.lowerAscii()))}"
    doubtful: "${input.doubtful.filter(word, input.text.lowerAscii().contains(word.lowerAscii()))}"
