package lexical

// isFunctionWord reports whether a lower-case word is an article, pronoun, auxiliary, preposition,
// conjunction or particle of English or Chinese. A small catalogue has too little text to learn
// that these say nothing about the topic.
func isFunctionWord(word string) bool {
	switch word {
	case "a", "an", "the", "this", "that", "these", "those", "some", "any", "each", "every", "all",
		"both", "either", "another", "other", "such",
		"i", "me", "my", "mine", "myself", "we", "us", "our", "ours", "you", "your", "yours",
		"he", "him", "his", "she", "her", "it", "its", "they", "them", "their",
		"im", "ive", "weve", "youre", "youve", "theyre", "thats", "theres",
		"whats", "hows", "whos", "wheres", "lets",
		"what", "which", "who", "whom", "whose", "when", "where", "why", "how", "there", "here",
		"am", "is", "are", "was", "were", "be", "been", "being", "do", "does", "did",
		"have", "has", "had", "having",
		"can", "could", "may", "might", "must", "shall", "should", "will", "would",
		"isnt", "arent", "wasnt", "dont", "doesnt", "didnt", "cant", "wont", "not", "no",
		"about", "after", "as", "at", "before", "between", "by", "for", "from", "in", "into", "of",
		"off", "on", "onto", "out", "over", "per", "through", "to", "up", "with", "within", "without",
		"and", "but", "or", "nor", "if", "so", "than", "then", "because", "while", "whether",
		"also", "just", "very", "too", "more", "most", "much", "many", "please",
		"的", "得", "了", "着", "吗", "呢", "吧", "啊", "呀", "嘛",
		"我", "你", "您", "他", "她", "它", "们", "这", "那", "哪", "谁", "什", "么", "怎", "个", "些", "一",
		"是", "有", "在", "和", "与", "或", "及", "把", "被", "给", "从", "对", "于", "为",
		"也", "都", "就", "还", "很", "不", "没", "请", "帮":
		return true
	}
	return false
}
