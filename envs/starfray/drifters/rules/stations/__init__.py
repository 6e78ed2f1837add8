"""What each station can do."""
