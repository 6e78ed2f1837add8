"""Reading d20 ships in the book's own words, for stat blocks and ship files alike."""
