# Prints what a Markdown page's fenced blocks of one language hold.
$0 == "```" { inside = 0 }
inside { print }
$0 == "```" language { inside = 1 }
