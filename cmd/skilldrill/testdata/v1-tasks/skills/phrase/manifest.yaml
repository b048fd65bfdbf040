name: phrase
description: Puts a count in a sentence.
executor:
  model: {prompt: "Say that there are ${input.words} words."}
