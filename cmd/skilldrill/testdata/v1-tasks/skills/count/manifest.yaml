name: count
description: Counts words.
executor:
  transform: {words: "${size(input.text.split(' '))}"}
