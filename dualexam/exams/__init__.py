"""Episodes, what drives them, and the runs that are made of them."""
