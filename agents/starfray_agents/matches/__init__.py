"""Playing many battles between captains, and scoring them."""
