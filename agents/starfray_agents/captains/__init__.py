"""What gives orders: the kinds of captain, their files, advice and search."""
